"""A project's `roost.toml`: drafting it, approving it, and what is in force."""
