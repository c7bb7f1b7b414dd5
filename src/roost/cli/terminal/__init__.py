"""Connecting the user's terminal, or a pipeline, to a process."""
