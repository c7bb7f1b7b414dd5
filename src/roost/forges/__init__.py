"""The services that host repositories and their pull requests."""
