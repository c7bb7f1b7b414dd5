"""opencode's command line, of both versions."""

import re
import secrets

from roost.agents.arguments import Grammar

MODEL = re.compile(r"(?P<providerID>[^/]+)/(?P<modelID>[^#]+)(#(?P<variant>.+))?")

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


def new_conversation() -> str:
    return f"ses_{secrets.token_hex(13)}"
