"""Where a worktree's processes run."""
