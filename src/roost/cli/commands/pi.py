from roost.cli.launching import harness_command

pi = harness_command(
    "pi",
    "pi",
    [
        '"Fix the failing test"',
        "--name login --effort high --detach --prompt-file task.md",
        '--worktree login --readonly "Review this change" -- --no-skills',
    ],
)
