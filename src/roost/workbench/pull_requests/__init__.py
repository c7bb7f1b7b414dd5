"""Pushing a worktree's branch, its pull request, and what comes back from the forge."""
