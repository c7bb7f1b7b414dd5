"""Asking a harness, in its place, what it has and whether it can run."""
