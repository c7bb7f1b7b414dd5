"""All that a person has connected, without a secret."""

from dataclasses import dataclass, replace

from roost.model.accounts import Credential
from roost.model.dotfiles import Dotfile
from roost.model.records import User
from roost.workbench.access import authorize, is_a_team, owns_the_machine
from roost.workbench.accounts.environments import author_of
from roost.workbench.bench import Workbench


@dataclass(frozen=True)
class Overview:
    credentials: list[Credential]
    dotfiles: list[Dotfile]
    author: str | None  # None for the server's own user, whom git knows
    is_needed: bool  # False for someone alone on their own machine


def overview_for(bench: Workbench, actor: User) -> Overview:
    authorize(actor, "see", None)
    lost = "The server's key for secrets is gone or changed."
    credentials = [
        each if bench.key_file.decrypt(each.stored) else replace(each, problem=lost)
        for each in bench.read.credentials.of(actor.id, "provider", "token", "ssh")
    ]
    dotfiles = bench.read.dotfiles.of(actor.id)
    author = None if owns_the_machine(actor) else author_of(bench, actor.id)
    return Overview(credentials, dotfiles, author, is_a_team(bench) or bool(credentials or dotfiles))
