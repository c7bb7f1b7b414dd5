"""Backups of a whole home. They go by the rights on its files, and need no server."""
