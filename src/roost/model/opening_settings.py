"""The settings for opening terminal windows and desktop apps."""

from roost.model.errors import Invalid
from roost.model.setting_types import Setting, Value, split_command

TERMINALS = ("auto", "terminal", "iterm", "windows-terminal", "command-prompt", "linux", "tmux")


def _check_terminal(name: str) -> None:
    if name not in TERMINALS:
        raise Invalid(f"There is no terminal named {name}.", hint=f"Choose from {', '.join(TERMINALS)}.")


TERMINAL = Setting(
    "open.terminal", "auto", f"Where a window opens: {', '.join(TERMINALS)}.", check=_check_terminal
)
TERMINAL_COMMAND = Setting(
    "open.command",
    "",
    "Opens a window in place of open.terminal. It may have {command}, {title} and {folder}.",
    check=lambda text: text and split_command(text),
)
OPEN_TIMEOUT = Setting(
    "timeouts.open_seconds",
    1.0,
    "A terminal or an app that has not failed by then counts as open.",
    least=0.01,
    most=3600,
)

OPENING: tuple[Setting[Value], ...] = (TERMINAL, TERMINAL_COMMAND, OPEN_TIMEOUT)
