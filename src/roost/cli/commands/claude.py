from roost.cli.launching import harness_command

claude = harness_command(
    "claude",
    "Claude Code",
    [
        '"Fix the failing test"',
        "--name login --effort high --detach --prompt-file task.md",
        '--worktree login --readonly "Review this change" -- --add-dir ../docs',
    ],
)
