"""The command that opens a window in each terminal.

What a window runs is in a script with a plain path, so no folder or title meets a terminal's own quoting.
"""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from roost import wsl
from roost.model.errors import NotFound
from roost.model.opening_settings import TERMINAL, TERMINAL_COMMAND
from roost.model.setting_types import split_command
from roost.workbench.opening.desk import Desk

HOW_TO_CHOOSE = f"Choose one with the setting {TERMINAL.key}, or give its command as {TERMINAL_COMMAND.key}."

# In the order in which they are tried, each with what comes before the command to run.
_OF_LINUX: Mapping[str, tuple[str, ...]] = {
    "xdg-terminal-exec": (),
    "x-terminal-emulator": ("-e",),
    "ptyxis": ("--",),
    "gnome-terminal": ("--",),
    "konsole": ("-e",),
    "xfce4-terminal": ("-x",),
    "mate-terminal": ("-x",),
    "ghostty": ("-e",),
    "kitty": (),
    "alacritty": ("-e",),
    "wezterm": ("start", "--"),
    "foot": (),
    "xterm": ("-e",),
}
_PLACEHOLDER = re.compile(r"\{(command|title|folder)\}")


@dataclass(frozen=True)
class Window:
    title: str
    folder: str
    command: tuple[str, ...]


@dataclass(frozen=True)
class Terminal:
    title: str
    command: Callable[[Window], list[str]]


def find_terminal(desk: Desk) -> Terminal:
    if command := desk.settings[TERMINAL_COMMAND]:
        words = split_command(command)
        return Terminal(words[0], partial(_filled_in, words))
    chosen = desk.settings[TERMINAL]
    for name in _suiting(desk) if chosen == TERMINAL.default else [chosen]:
        if terminal := _FINDERS[name](desk):
            return terminal
    what = "screen with a terminal, and no tmux," if chosen == TERMINAL.default else f"terminal `{chosen}`"
    raise NotFound(f"roost found no {what} to open a window in.", HOW_TO_CHOOSE)


def _suiting(desk: Desk) -> list[str]:
    """One who types in tmux wants a window there. One who clicks in a browser may not see it."""
    tmux = ["tmux"] if desk.environment.get("TMUX") else []
    in_iterm = desk.environment.get("TERM_PROGRAM") == "iTerm.app"
    of_the_system = {
        "macos": ["iterm" if in_iterm else "terminal"],
        "wsl": ["windows-terminal", "command-prompt"],
        "linux": ["linux"],
    }[desk.system] * desk.has_screen
    return [*tmux, *of_the_system] if desk.is_a_shell else [*of_the_system, *tmux]


def _filled_in(words: list[str], window: Window) -> list[str]:
    values = {"command": shlex.join(window.command), "title": window.title, "folder": window.folder}
    argv: list[str] = []
    for word in words if any("{command}" in word for word in words) else [*words, "{command}"]:
        argv += window.command if word == "{command}" else [_PLACEHOLDER.sub(lambda m: values[m[1]], word)]
    return argv


def _scripted(title: str, statement: str, desk: Desk) -> Terminal | None:
    """`title` is its name in AppleScript too."""
    lines = ("on run argv", f'tell application "{title}"', statement, "activate", "end tell", "end run")
    script = [word for line in lines for word in ("-e", line)]
    if not desk.which("osascript"):
        return None
    return Terminal(title, lambda window: ["osascript", *script, shlex.join(window.command)])


def _windows_terminal(desk: Desk) -> Terminal | None:
    def command(window: Window) -> list[str]:
        title = window.title.replace(";", r"\;")  # which would begin its next command
        tab = ["new-tab", f"--title={title}", "--suppressApplicationTitle"]
        return ["wt.exe", "-w", "0", *tab, *desk.from_windows(*window.command)]

    return Terminal("Windows Terminal", command) if desk.which("wt.exe") else None


def _command_prompt(desk: Desk) -> Terminal | None:
    program = wsl.system_program("cmd.exe", desk.environment)
    if not desk.which(program):
        return None
    return Terminal(
        "Command Prompt", lambda w: [program, "/d", "/c", "start", *desk.from_windows(*w.command)]
    )


def _linux(desk: Desk) -> Terminal | None:
    program = next(filter(desk.which, (desk.environment.get("TERMINAL", ""), *_OF_LINUX)), None)
    if not program or not desk.has_screen:
        return None
    name = os.path.basename(program)
    return Terminal(name, lambda window: [program, *_OF_LINUX.get(name, ("-e",)), *window.command])


def _tmux(desk: Desk) -> Terminal | None:
    def command(window: Window) -> list[str]:
        # tmux runs the #(…) in a name, and ends its command at an argument's last semicolon.
        name = re.sub(r";$", r"\\;", window.title.replace("#", "##"))
        return ["tmux", "new-window", "-n", name, *window.command]

    return Terminal("tmux", command) if desk.which("tmux") else None


_FINDERS: Mapping[str, Callable[[Desk], Terminal | None]] = {
    "terminal": partial(_scripted, "Terminal", 'do script "exec " & (item 1 of argv)'),
    "iterm": partial(_scripted, "iTerm", "create window with default profile command (item 1 of argv)"),
    "windows-terminal": _windows_terminal,
    "command-prompt": _command_prompt,
    "linux": _linux,
    "tmux": _tmux,
}
