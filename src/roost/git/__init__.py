"""The git program: repositories, worktrees, checkpoints and diffs."""
