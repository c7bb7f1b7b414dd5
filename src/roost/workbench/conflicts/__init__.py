"""Seeing conflicts coming, and bringing a worktree up to date."""
