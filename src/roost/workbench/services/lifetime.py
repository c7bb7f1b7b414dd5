"""How Services come and go with a worktree's sessions."""

from collections.abc import Mapping
from dataclasses import dataclass

from roost.model.errors import Refusal
from roost.model.records import Session, User, Worktree
from roost.model.services import Service
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench, log
from roost.workbench.repos.members import with_members
from roost.workbench.services.changes import call_off
from roost.workbench.services.control import start_services, stop_services
from roost.workbench.services.find import definitions_of


@dataclass(frozen=True)
class Keepers:
    """What keeps a workspace up without any session."""

    services: list[Service]
    shells: int
    editors: list[Worktree]  # those in which one runs


def keepers_of(bench: Workbench, session: Session) -> Keepers:
    read, worktrees = bench.read, _worktrees_of(bench, session)
    ids = [each.id for each in worktrees]
    return Keepers(
        [service for key in ids for service in read.services.of(key) if service.is_up],
        sum(len(read.processes.live(worktree_id=key, kind="shell")) for key in ids),
        [each for each in worktrees if read.processes.live(worktree_id=each.id, kind="editor")],
    )


def autostart(bench: Workbench, session: Session, callers: Mapping[str, str]) -> None:
    """The session doesn't wait for them."""

    async def start(worktree: Worktree, names: list[str]) -> None:
        try:
            await start_services(bench, bench.read.users.get(id=worktree.owner_id), worktree, names, callers)
        except Refusal as refusal:
            log.warning("Can't start the Services of %s: %s", worktree.name, refusal.message)

    for worktree in _worktrees_of(bench, session):
        if names := [each.name for each in definitions_of(bench, worktree).values() if each.autostart]:
            bench.in_background(start(worktree, names))


async def stop_services_beside(bench: Workbench, actor: User, session: Session) -> list[Service]:
    """Returns those that were up."""
    were_up = keepers_of(bench, session).services
    for worktree in _worktrees_of(bench, session):
        authorize_steering(bench, actor, worktree)
        call_off(bench, worktree.id, definitions_of(bench, worktree))
        if names := [each.name for each in were_up if each.worktree_id == worktree.id]:
            await stop_services(bench, actor, worktree, names)
    return were_up


async def stop_services_if_deserted(bench: Workbench, session: Session) -> list[Service]:
    """With the worktree's last session archived, the board no longer leads to them."""
    is_deserted = all(each.archived for each in bench.read.sessions.of(session.worktree_id))
    owner = bench.read.users.get(id=session.owner_id)
    return await stop_services_beside(bench, owner, session) if is_deserted else []


def _worktrees_of(bench: Workbench, session: Session) -> list[Worktree]:
    worktree = bench.read.worktrees.find(id=session.worktree_id, state="ready")
    return with_members(bench.read, worktree) if worktree else []
