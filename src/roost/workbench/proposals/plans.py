"""Reading a proposal's plan. It is always read from a checkpoint, so every reader sees one whole version."""

import asyncio
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from roost.git import contents
from roost.model import openspec
from roost.model.access import steers
from roost.model.errors import NotFound
from roost.model.openspec import TASKS_FILE
from roost.model.proposals import Proposal
from roost.model.records import Checkpoint, Session, User, Worktree
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import find_checkpoint, latest_files
from roost.workbench.events import announce
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.proposals.standing import find_proposal
from roost.workbench.worktrees.workspace import open_workspace

_LARGEST_FILE = 2**20
_TEXT = (".md", ".yaml", ".yml", ".txt", ".mmd", ".json")
_FIRST = ("proposal.md", "design.md")
_NEEDED = (*_FIRST, TASKS_FILE, "spec.md")


@dataclass(frozen=True)
class Plan:
    checkpoint: Checkpoint
    change: str
    around: Mapping[str, str]  # all of `openspec/` but its archive, by paths from the top of the worktree
    too_large: tuple[str, ...]

    @property
    def folder(self) -> str:
        return openspec.folder_of(self.change)

    @property
    def files(self) -> dict[str, str]:
        """Its own, by paths from its folder, in the order in which to read them."""
        prefix = f"{self.folder}/"
        own = {
            path.removeprefix(prefix): text for path, text in self.around.items() if path.startswith(prefix)
        }
        return {path: own[path] for path in sorted(own, key=reading_order)}

    @property
    def sections(self) -> list[openspec.Section]:
        return openspec.sections_of(self.around.get(f"{self.folder}/{TASKS_FILE}", ""))

    def faults(self) -> list[openspec.Fault]:
        """One of the specs that can't be read would be taken for missing, and then overwritten."""
        touched = {path.replace(self.folder, "openspec", 1) for path in self.around if self.folder in path}
        unread = [path for path in self.too_large if path.startswith(f"{self.folder}/") or path in touched]
        oversized = [openspec.Fault(path, None, "It is over 1 MB.", "Split it.") for path in unread]
        return oversized or openspec.faults_of(self.around, self.change)


@dataclass(frozen=True)
class Reading:
    plan: Plan | None
    earlier: Plan | None
    faults: list[openspec.Fault]


def reading_order(path: str) -> tuple[int, str]:
    return _FIRST.index(path) if path in _FIRST else len(_FIRST) + (path == TASKS_FILE), path


async def plan_at(bench: Workbench, proposal: Proposal, checkpoint: Checkpoint) -> Plan:
    checkout = bench.read.checkouts.of(proposal.worktree_id)[0]
    tree = checkpoint.snapshots[checkout.id].tree
    return Plan(checkpoint, proposal.change, *await asyncio.to_thread(_openspec_in, checkout.git_dir, tree))


async def plan_now(bench: Workbench, proposal: Proposal) -> Plan:
    async with open_workspace(bench, proposal.worktree_id) as workspace:
        checkpoint = await latest_files(bench, workspace)
    return await plan_at(bench, proposal, checkpoint)


async def faults_now(bench: Workbench, proposal: Proposal, plan: Plan) -> list[openspec.Fault]:
    """A delta that no checkpoint holds would be left out, and such a spec would be overwritten."""
    worktree = bench.read.worktrees.get(id=proposal.worktree_id)

    async def on_disk(folder: str) -> set[str]:
        if not is_at_hand(bench, worktree):  # its next workspace will have only what a checkpoint holds
            return set()
        paths = await bench.place_for(worktree).steward.paths_under(os.path.join(worktree.path, folder))
        return {f"{folder}/{path}" for path in paths if os.path.basename(path) in _NEEDED}

    own = await on_disk(plan.folder)
    touched = {path.replace(plan.folder, "openspec", 1) for path in own} & await on_disk(openspec.SPECS)
    unseen = sorted({*own, *touched} - {*plan.around, *plan.too_large})
    message = "roost can't see it: git ignores it, or it is a link."
    hint = "Make it a plain file that no ignore rule matches."
    faults = [openspec.Fault(path, None, message, hint) for path in unseen]
    return faults or await asyncio.to_thread(plan.faults)


def checkpoint_of(db: Queries, proposal: Proposal, number: int) -> Checkpoint:
    return db.checkpoints.get(worktree_id=proposal.worktree_id, number=number)


async def read_plan(bench: Workbench, actor: User, session: Session, since: str | None) -> Reading:
    """With the version that `since` names, or else the one that the user last read."""
    standing = find_proposal(bench, actor, session)
    proposal, worktree = standing.proposal, bench.read.worktrees.get(id=session.worktree_id)
    if standing.progress.stage in ("optimizing", "drafted") or _has_expired(bench.read, worktree):
        return Reading(None, None, [])
    if proposal.archiving:
        checkpoint = checkpoint_of(bench.read, proposal, proposal.archiving.checkpoint)
        plan = await plan_at(bench, proposal, checkpoint)
    elif worktree.state != "ready" and (last := bench.read.checkpoints.latest(worktree.id)):
        plan = await plan_at(bench, proposal, last)
    else:
        plan = await plan_now(bench, proposal)
    compared = find_checkpoint(bench, worktree, since).number if since else proposal.read
    earlier = (
        await plan_at(bench, proposal, checkpoint_of(bench.read, proposal, compared)) if compared else None
    )
    is_being_written = standing.progress.stage == "generating" and not standing.progress.problem
    if is_being_written or proposal.archiving:
        return Reading(plan, earlier, [])
    return Reading(plan, earlier, await faults_now(bench, proposal, plan))


async def mark_read(bench: Workbench, actor: User, session: Session, reference: str) -> None:
    """The mark is that of those who decide on the plan, so another reader leaves it."""
    authorize_in(bench, actor, "see", session.project_id)
    if not steers(actor, session):
        return
    proposal = find_proposal(bench, actor, session).proposal
    worktree = bench.read.worktrees.get(id=session.worktree_id)
    if find_checkpoint(bench, worktree, reference).number != proposal.read:
        async with bench.store.write() as db:
            checkpoint = find_checkpoint(bench, worktree, reference)  # it may have been thinned meanwhile
            db.proposals.change(proposal, read=checkpoint.number)
            announce(db, bench.now(), actor, "proposal.read", session, checkpoint=checkpoint.id)


def file_of(plan: Plan, given: str) -> str:
    """People give a path from the plan's folder, from the worktree's top, or only its end."""
    files = plan.files
    wanted = given.removeprefix("./").removeprefix(f"{plan.folder}/")
    found = [wanted] if wanted in files else [path for path in files if path.endswith(f"/{wanted}")]
    if len(found) != 1:
        cause = "several files" if found else "no file"
        raise NotFound(
            f"The plan has {cause} named {given}.", hint=f"Choose from {', '.join(found or files)}."
        )
    return found[0]


def _has_expired(db: Queries, worktree: Worktree) -> bool:
    """Git may then have dropped its checkpoints."""
    removal = db.operations.find(worktree_id=worktree.id, kind="remove_worktree", state="expired")
    return worktree.state == "removed" and removal is not None


@lru_cache(maxsize=16)
def _openspec_in(git_dir: str, tree: str) -> tuple[Mapping[str, str], tuple[str, ...]]:
    files = contents.files_under(git_dir, tree, "openspec", but=openspec.ARCHIVE, largest=_LARGEST_FILE)
    files = {path: content for path, content in files.items() if path.lower().endswith(_TEXT)}
    # Bytes that aren't UTF-8 must come out of a merge as they went in.
    texts = {path: each.decode(errors="surrogateescape") for path, each in files.items() if each is not None}
    return texts, tuple(path for path in files if path not in texts)
