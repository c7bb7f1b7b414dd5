"""opencode's command line, of both versions."""

import re

from roost.agents.arguments import Grammar

GRAMMAR = Grammar(
    program=re.compile(r"(opencode(2|-ai)?|cli)(@.+|\.exe)?"),
    aliases={"-c": "--continue", "-m": "--model", "-s": "--session"},
    switches=frozenset(
        {
            "--auto",
            "--continue",
            "--fork",
            "--mdns",
            "--mini",
            "--no-replay",
            "--print-logs",
            "--pure",
            "--standalone",
        }
    ),
    texts=frozenset({"--agent", "--model", "--prompt", "--server", "--session"}),
    lists=frozenset({"--cors"}),
)
