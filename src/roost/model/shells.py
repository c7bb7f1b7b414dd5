"""Telling an interactive shell from a command that a shell runs."""

from collections.abc import Sequence

_SHELLS = {"ash", "bash", "csh", "dash", "elvish", "fish", "ksh", "mksh", "nu", "pwsh", "sh", "tcsh", "zsh"}
_ONLY_CHANGE_HOW_IT_STARTS = {"-i", "-l", "-il", "-li", "--login", "--interactive", "--norc", "--noprofile"}


def is_bare_shell(command: Sequence[str]) -> bool:
    program, *arguments = command
    return program.rpartition("/")[2] in _SHELLS and set(arguments) <= _ONLY_CHANGE_HOW_IT_STARTS
