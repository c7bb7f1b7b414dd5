"""Getting checked work into its base, or into a pull request."""
