"""One adapter for each kind of host that keeps pull requests."""
