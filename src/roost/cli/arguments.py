"""What many commands take, and how they find what it names."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from roost.client import Client, Refusal
from roost.model.errors import Invalid, NotFound
from roost.model.input_limits import LARGEST_FILE
from roost.model.text import one_line

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from click.shell_completion import CompletionItem

    from roost.wire.sessions import SessionDetail
    from roost.wire.worktrees import Worktree

_A_YEAR = 365 * 86_400


class Misuse(click.UsageError):
    """Wrong usage, with a better remedy than the help."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def connect() -> Client:
    def while_starting() -> AbstractContextManager[object]:
        from roost.cli.progress import progress

        return progress("Starting the server")

    client = Client()
    client.while_starting_server(while_starting)
    return client


def current_folder() -> str | None:
    """None if it has been deleted."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def require_current_folder() -> str:
    if folder := current_folder():
        return folder
    raise NotFound("The folder that you are in has been deleted.", hint="Change to one that exists.")


def absolute(path: str) -> str:
    return os.path.realpath(path if os.path.isabs(path) else os.path.join(require_current_folder(), path))


def read_file(name: str) -> bytes:
    """A dash is stdin."""
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise NotFound(f"Can't read {name}: {error.strerror}.", hint="Check the file's path.") from None
    if len(content) > LARGEST_FILE:
        raise Invalid(
            f"{'The input' if name == '-' else name} is over the limit of {LARGEST_FILE >> 20} MB.",
            hint="Check that it is the file that you meant, or give a part of it.",
        )
    return content


def session_named(client: Client, reference: str | None) -> SessionDetail:
    return client.session(given(reference), folder=current_folder())


def worktree_named(client: Client, reference: str | None) -> Worktree:
    return client.worktree(given(reference), folder=current_folder())


def given(reference: str | None) -> str | None:
    if reference == "":  # an unset variable in a script must not come to mean this folder's
        raise Misuse("The name is empty.", hint="Give one, or leave the argument out.")
    return reference


def _seconds(context: click.Context, parameter: click.Parameter, timeout: float | None) -> float | None:
    if timeout is not None and not 0 <= timeout <= _A_YEAR:
        raise Misuse(f"--timeout can't be {timeout:g}.", hint="Give seconds, from 0 to a year's worth.")
    return timeout


def _completing(
    choices: Callable[[Client], list[tuple[str, str]]],
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        try:
            found = choices(Client(starts_server=False, patience=2))
        except Refusal:
            return []
        return [
            CompletionItem(value, help=one_line(about)) for value, about in found if value.startswith(typed)
        ]

    return complete


complete_session = _completing(lambda client: [(s["id"], s["title"]) for s in client.sessions()])
complete_worktree = _completing(lambda client: [(w["name"], w["project"]) for w in client.worktrees()])
complete_project = _completing(lambda client: [(p["name"], p["path"]) for p in client.projects()])
complete_vault = _completing(lambda client: [(v["name"], v["path"]) for v in client.vaults()])
complete_preset = _completing(
    lambda client: [(p["name"], p["title"]) for p in client.presets(folder=current_folder())]
)
complete_task = _completing(lambda client: [(t["key"], t["title"]) for t in client.tasks()])
complete_agent = _completing(lambda client: [(a["name"], a["harness"]) for a in client.agents()])
complete_proposal = _completing(lambda client: [(p["id"], p["name"]) for p in client.proposals()])
complete_comparison = _completing(lambda client: [(c["id"], c["title"]) for c in client.comparisons()])
complete_quick = _completing(lambda client: [(q["name"], q["text"]) for q in client.quick_requests()])
complete_favorite = _completing(lambda client: [(f["name"], f["request"]) for f in client.favorites()])
complete_service = _completing(lambda client: list({s["name"]: s["run"] for s in client.services()}.items()))
complete_setting = _completing(lambda client: [(s["key"], s["about"]) for s in client.settings()])

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
timeout_option = click.option(
    "--timeout", metavar="S", type=float, callback=_seconds, help="Give up after this many seconds."
)
project_option = click.option(
    "--project", metavar="P", shell_complete=complete_project, help="For this project."
)
session_argument = click.argument(
    "reference", metavar="[ID]", required=False, shell_complete=complete_session
)
worktree_argument = click.argument(
    "reference", metavar="[WT]", required=False, shell_complete=complete_worktree
)
task_argument = click.argument("key", shell_complete=complete_task)
