"""Making, finding and removing worktrees."""
