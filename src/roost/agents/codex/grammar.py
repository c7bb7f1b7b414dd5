"""Codex's command line."""

import re

from roost.agents.arguments import Grammar

BYPASS = "--dangerously-bypass-approvals-and-sandbox"
RUN_ELSEWHERE = ("--cd", "--worktree", "--cloud", "--remote")

GRAMMAR = Grammar(
    program=re.compile(r"codex(@.+|\.js)?"),
    aliases={
        "-a": "--ask-for-approval",
        "-C": "--cd",
        "-c": "--config",
        "-i": "--image",
        "-m": "--model",
        "-p": "--profile",
        "-s": "--sandbox",
        "--yolo": BYPASS,
    },
    switches=frozenset(
        {
            BYPASS,
            "--approve-for-me",
            "--cloud",
            "--dangerously-bypass-hook-trust",
            "--no-alt-screen",
            "--no-daemon",
            "--oss",
            "--search",
            "--strict-config",
            "--worktree",
        }
    ),
    texts=frozenset(
        {
            "--add-dir",
            "--ask-for-approval",
            "--config",
            "--disable",
            "--enable",
            "--model",
            "--profile",
            "--sandbox",
        }
    ),
    lists=frozenset({"--image"}),
)
