from roost.cli.launching import harness_command

opencode = harness_command(
    "opencode",
    "opencode",
    [
        '"Fix the failing test"',
        "--name login --model anthropic/claude-sonnet-5-6 --detach --prompt-file task.md",
        '--worktree login --readonly "Review this change" -- --log-level debug',
    ],
)
