"""The parts of the manual that come from the code. `scripts/docs` writes them, and a test compares them."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap
from pathlib import Path

import click

from roost.cli import launch_flags
from roost.cli.main import roost
from roost.cli.scope_flags import scope_flags
from roost.client import Client
from roost.home import Home
from roost.model.setting_types import Setting, Value
from roost.workbench.settings_catalogue import settings_file
from roost.workbench.tools.catalogue import catalogue

DOCS = Path(__file__).parents[1] / "docs"

_JSON = "--json"
_BLOCK = re.compile(r"(<!-- scripts/docs: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
# What a command that takes all of a set shows in their place.
_FLAG_SETS = {
    name: click.command()(flags(lambda: None)).params
    for name, flags in {
        "worktree flags": launch_flags.worktree_flags,
        "agent flags": launch_flags.together(launch_flags.agent_flags, launch_flags.open_flag),
        "scope flags": scope_flags,
        "terminal flags": launch_flags.attendance_flags,
    }.items()
}


def regenerated(page: str) -> str:
    return _BLOCK.sub(lambda block: f"{block[1]}\n{_WRITERS[block[2]]()}\n{block[3]}", page)


def all_settings() -> list[Setting[Value]]:
    with tempfile.TemporaryDirectory() as empty:
        return sorted(settings_file(Home(empty)).listed(), key=lambda setting: setting.key)


def subcommands(command: click.Command) -> dict[str, click.Command]:
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    found = {name: command.get_command(context, name) for name in command.list_commands(context)}
    return {name: each for name, each in found.items() if each}


def shown_default(setting: Setting[Value]) -> str:
    value = setting.default
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


class _Areas(click.HelpFormatter):
    """Takes down the sections of `roost --help`."""

    def __init__(self) -> None:
        super().__init__()
        self.commands: dict[str, list[str]] = {}

    def write_heading(self, heading: str) -> None:
        self._names = self.commands[heading] = []

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        self._names += [name.strip() for name, _ in rows]


def _commands() -> str:
    areas, commands = _Areas(), subcommands(roost)
    roost.format_commands(click.Context(roost), areas)
    sections, without_json = [], []
    for area, names in areas.commands.items():
        found = [each for name in names for each in _runnable(name, commands[name])]
        sections.append(f"## {area}\n\n" + _table(("roost …", "Does", "Flags"), starmap(_row_of, found)))
        without_json += [path for path, each in found if _JSON not in map(_spelling, _options(each.params))]
    return "\n".join([f"All take `{_JSON}`, except {', '.join(map(_code, without_json))}.\n", *sections])


def _runnable(path: str, command: click.Command) -> Iterator[tuple[str, click.Command]]:
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield path, command
    for name, each in subcommands(command).items():
        yield from _runnable(f"{path} {name}", each)


def _row_of(path: str, command: click.Command) -> tuple[str, str, str]:
    context = click.Context(command)
    arguments = [piece for param in command.params for piece in param.get_usage_pieces(context)]
    return _code(" ".join([path, *arguments])), _prose(command.get_short_help_str(200)), _flags_of(command)


def _flags_of(command: click.Command) -> str:
    own = {_spelling(each): each for each in _options(command.params)}
    sets = []
    for name, params in _FLAG_SETS.items():
        shared = _options(params)
        if all((its := own.get(_spelling(each))) and its.help == each.help for each in shared):
            sets.append(f"[{name}](#{name.replace(' ', '-')})")
            own = {key: each for key, each in own.items() if key not in map(_spelling, shared)}
    return ", ".join([*(_code(key) for key in own if key != _JSON), *sets])


def _flag_set(name: str) -> str:
    rows = ((_code(_spelling(each)), _prose(each.help or "")) for each in _options(_FLAG_SETS[name]))
    return _table(("Flag", "Does"), rows)


def _options(params: Iterable[click.Parameter]) -> list[click.Option]:
    return [each for each in params if isinstance(each, click.Option) and not each.hidden]


def _spelling(option: click.Option) -> str:
    names = "/".join([*option.opts, *option.secondary_opts])
    if option.is_flag or option.count:
        return names
    if isinstance(option.type, click.Choice) and not option.metavar:
        return f"{names} {'|'.join(option.type.choices)}"
    return f"{names} {option.metavar or option.type.name.split()[0].upper()}"


def _settings() -> str:
    def row(setting: Setting[Value]) -> tuple[str, str, str]:
        mark = " ‡" if setting.delegated else " †" if setting.per_project else ""
        default = shown_default(setting)
        return _code(setting.key) + mark, default and _code(default), _prose(setting.about)

    return _table(("Setting", "Default", "Is"), map(row, all_settings()))


def _tools(*, reviews: bool) -> str:
    rows = []
    for tool in catalogue(reviews=reviews)["tools"]:
        if reviews and tool in catalogue()["tools"]:
            continue
        schema = tool["inputSchema"]
        arguments = (
            f"**{_code(name)}**" if name in schema.get("required", ()) else _code(name)
            for name in schema.get("properties", ())
        )
        rows.append((_code(tool["name"]), ", ".join(arguments), _prose(tool["description"])))
    return _table(("Tool", "Arguments", "What the agent is told"), rows)


def _methods() -> str:
    rows = []
    for part in sorted(Client.__mro__, key=lambda each: each.__module__):
        names = [name for name in vars(part) if not name.startswith("_")]
        if names:
            rows.append((_code(part.__module__.rpartition(".")[2] + ".py"), ", ".join(map(_code, names))))
    return _table(("In `roost/client/`", "Methods"), rows)


def _code(text: str) -> str:
    return f"`{text}`"


def _prose(text: str) -> str:
    """Help is plain text but for its code spans, so nothing else in it may read as Markdown."""
    return re.sub(r"(`[^`]*`)|[*<]", lambda found: found[1] or f"\\{found[0]}", " ".join(text.split()))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


_WRITERS: dict[str, Callable[[], str]] = {
    "commands": _commands,
    **{name: partial(_flag_set, name) for name in _FLAG_SETS},
    "settings": _settings,
    "tools": partial(_tools, reviews=False),
    "reviewer's tools": partial(_tools, reviews=True),
    "methods": _methods,
}

if __name__ == "__main__":
    for file in sorted(DOCS.glob("*.md")):
        text = file.read_text(encoding="utf-8")
        if (fresh := regenerated(text)) != text:
            file.write_text(fresh, encoding="utf-8")
            print(f"Rewrote docs/{file.name}")
