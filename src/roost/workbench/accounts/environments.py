"""The environment in which the server works for a person. Only its own user brings one along."""

from collections.abc import Mapping
from typing import TypeVar

from roost.git import personal
from roost.model.access import is_machine_user
from roost.workbench.accounts.keeping import secrets_of
from roost.workbench.bench import Workbench

_Given = TypeVar("_Given", bound=Mapping[str, str] | None)


def callers_of(bench: Workbench, user_id: str, given: _Given) -> _Given | Mapping[str, str]:
    """`given` counts only for the server's own user, since programs on the server obey it."""
    if is_machine_user(user_id):
        return given
    return personal.environment(
        home=bench.home.path("people", user_id),
        author=author_of(bench, user_id),
        ssh_key=secrets_of(bench, user_id, "ssh").get(""),
        tokens=secrets_of(bench, user_id, "token"),
    )


def author_of(bench: Workbench, user_id: str) -> str:
    if chosen := bench.read.git_authors.find(owner_id=user_id):
        return chosen.author
    return f"{bench.read.users.get(id=user_id).name} <{user_id}@roost.invalid>"
