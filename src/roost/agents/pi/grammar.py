"""pi's command line."""

import re
from collections.abc import Sequence

from roost.agents.arguments import Arguments, Grammar

OTHER_MODES = ("--print", "--mode", "--export", "--list-models", "--help", "--version")
RUN_ELSEWHERE = ("--session", "--resume")  # a conversation's tools run in the folder where it began
CHOOSE_A_CONVERSATION = ("--continue", "--fork", "--session-id")

# One dash and several letters would read as a short flag with its value.
_LONG_SPELLINGS = {
    "-na": "--no-approve",
    "-nbt": "--no-builtin-tools",
    "-nc": "--no-context-files",
    "-ne": "--no-extensions",
    "-np": "--no-prompt-templates",
    "-ns": "--no-skills",
    "-nt": "--no-tools",
    "-xt": "--exclude-tools",
}

_GRAMMAR = Grammar(
    program=re.compile(r"pi|pi-coding-agent(@.+)?|cli\.js"),
    aliases={
        "-a": "--approve",
        "-c": "--continue",
        "-e": "--extension",
        "-h": "--help",
        "-n": "--name",
        "-p": "--print",
        "-r": "--resume",
        "-t": "--tools",
        "-v": "--version",
    },
    switches=frozenset(
        {
            "--approve",
            "--continue",
            "--no-approve",
            "--no-builtin-tools",
            "--no-context-files",
            "--no-extensions",
            "--no-mcp",
            "--no-prompt-templates",
            "--no-session",
            "--no-skills",
            "--no-themes",
            "--no-tools",
            "--offline",
            "--resume",
            "--verbose",
        }
    ),
    texts=frozenset(
        {
            "--agent-dir",
            "--api-key",
            "--append-system-prompt",
            "--exclude-tools",
            "--extension",
            "--fork",
            "--model",
            "--models",
            "--name",
            "--prompt-template",
            "--provider",
            "--session",
            "--session-dir",
            "--session-id",
            "--skill",
            "--system-prompt",
            "--theme",
            "--thinking",
            "--tools",
        }
    ),
)


def arguments_of(program: Sequence[str], arguments: Sequence[str] = ()) -> Arguments:
    wrapper = Arguments(_GRAMMAR, program).program
    given = [*program[len(wrapper) :], *arguments]
    return Arguments(_GRAMMAR, wrapper, [_LONG_SPELLINGS.get(word, word) for word in given])
