from roost.cli.launching import harness_command

codex = harness_command(
    "codex",
    "Codex",
    [
        '"Fix the failing test"',
        "--name login --fast --detach --prompt-file task.md",
        '--worktree login --readonly "Review this change" -- --search',
    ],
)
