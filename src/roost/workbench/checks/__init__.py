"""Judging a tree by commands that the user has approved."""
