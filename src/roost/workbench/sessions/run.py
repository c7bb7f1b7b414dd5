"""One run of a session's agent or command: what a launch and a resume share."""

import asyncio
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from roost.agents.harness import Command, Harness, Launch, Telemetry
from roost.agents.registry import adapter_of
from roost.agents.skills import copies, not_found_anyway
from roost.git import repository
from roost.holder.bridge import CATALOGUE
from roost.model.access import is_machine_user
from roost.model.errors import Refusal
from roost.model.happenings import PickupExpected
from roost.model.opening import Way
from roost.model.options import Options
from roost.model.records import Process, Session, User, new_id
from roost.model.scope import scope_text
from roost.model.settings import PICKUP_TIMEOUT
from roost.model.transcript import Picture
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import checkpoint_members
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.happenings import happen
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.homes.lodger import Lodger
from roost.workbench.processes.environment import for_process
from roost.workbench.processes.start import Connection, Opening, Run, start_process
from roost.workbench.repos.members import members_of, parts_in
from roost.workbench.scope.grants import bring_up_to_date, check_reach, grants_at_hand
from roost.workbench.scope.watching import take_stock
from roost.workbench.skills.launching import skills_to_bring
from roost.workbench.tokens import digest_of, new_secret
from roost.workbench.tools.catalogue import catalogue
from roost.workbench.transcripts.pictures import with_pictures_as_files
from roost.workbench.usage.telemetry import METRICS_PATH
from roost.workbench.variables.receipts import received_by
from roost.workbench.vaults.copying import send_copies
from roost.workbench.worktrees.workspace import Workspace, workspace_of


@dataclass(frozen=True)
class Started:
    session: Session
    process: Process | None  # None where roost has none: in a desktop app or a cloud, or while it is queued
    leashed: bool
    notices: list[str]
    opened: Way = "roost"


async def prepare_run(
    bench: Workbench,
    workspace: Workspace,
    session: Session,
    prompt: str | None,
    environment: Mapping[str, str],
    connection: Connection,
    notices: list[str],
    name: str | None = None,
    pictures: tuple[Picture, ...] = (),
) -> Run:
    """Work out the command. Nothing is stored yet, so a refusal here leaves nothing behind."""
    await workspace.require_folder()
    process_id, place = new_id(), workspace.place
    harness = adapter_of(session.harness) if session.harness else None
    if harness:
        await carry_setup(workspace, harness)
        for member in members_of(bench.read, workspace.worktree.id):
            with suppress(Refusal):  # one whose folder is gone doesn't hold up the rest
                await carry_setup(workspace_of(bench, member), harness)
    folder = await starting_folder(workspace, session.subfolder, notices)
    callers = environment
    environment = await for_process(bench, workspace, environment, folder, session)
    granted = await grants_at_hand(bench, workspace, session)
    notices += granted.omissions
    check_reach(granted.grants, bench.place_kind(workspace.worktree.place), harness, notices)
    if not harness:
        command = Command(session.options.arguments, environment)
        received = await received_by(bench, workspace, session, environment, granted)
        return Run(
            process_id,
            "command",
            command,
            folder,
            connection,
            granted=granted,
            received=received,
            callers=callers,
        )

    environment = await Lodger.of(bench, workspace, harness, session, callers).move_in(environment, notices)
    address = place.address(process_id)
    if session.chat:
        connection = replace(connection, terminal=False, awaits_reader=False)
    elif prompt:
        prompt = await with_pictures_as_files(bench, place, address, session.id, prompt, pictures)
    secret = new_secret() if place.shares_loopback and bench.url else None
    options = _told_its_scope(session, scope_text(granted.grants, parts_in(bench.read, workspace.worktree)))
    if not place.local:  # not stored, so that no launch on the host can inherit it
        options = replace(options, approvals=options.approvals or "none")
    launch = Launch(
        options=options,
        prompt=None if session.chat else prompt,
        conversation=session.conversation,
        hook=place.hook_command(address),
        python=place.python,
        private_folder=address.private_folder,
        worktree=workspace.worktree.path,
        user_checkout=next((c.user_checkout for c in workspace.checkouts), None) if place.local else None,
        bridge=place.bridge_command(address),
        name=name,
        telemetry=Telemetry(f"{bench.url}{METRICS_PATH}", secret) if secret else None,
        chat=session.chat,
        grants=granted.grants,
        fenced=not place.local,
        may_sign_in=not is_machine_user(session.owner_id) and not (session.chat or prompt),
    )
    around = await surroundings_for(
        harness, workspace.steward, workspace.settings, folder, environment, bench.masks.of_all
    )
    skills = await skills_to_bring(bench, session.owner_id, workspace.project, notices)
    launch = replace(launch, skills=await not_found_anyway(around, harness.facts, launch.worktree, skills))
    command = await harness.command(around, launch)
    command = replace(command, files={**command.files, **copies(launch.skills)})
    notices += command.notices
    command = replace(
        command, files={**command.files, CATALOGUE: json.dumps(catalogue(reviews=session.course.reviews))}
    )
    opening = Opening(prompt, pictures) if prompt and session.chat else None
    digest = secret and digest_of(secret)
    return Run(
        process_id,
        "agent",
        command,
        folder,
        connection,
        digest,
        chat=session.chat,
        opening=opening,
        granted=granted,
        received=await received_by(bench, workspace, session, environment, granted, skills),
        callers=callers,
    )


async def start_run(
    bench: Workbench, actor: User, workspace: Workspace, session: Session, run: Run, notices: list[str]
) -> Started:
    # git runs outside the fence, so it must obey no variable that was meant for inside.
    outside = run.command.environment if workspace.place.local else run.callers
    await bring_up_to_date(
        bench, bench.read.users.get(id=session.owner_id), run.granted.grants, outside, notices
    )
    await send_copies(workspace, run.granted.grants, notices)
    await take_stock(bench, run.granted.grants)
    await checkpoint_members(bench, workspace.worktree.id, "launch", session.id)
    if workspace.checkouts:
        await take_checkpoint(bench, workspace, "launch", session.id)
    process = await start_process(bench, actor, workspace, session, run)
    return Started(bench.read.sessions.get(id=session.id), process, run.connection.leashed, notices)


def expect_pickup(bench: Workbench, db: Queries, session: Session) -> None:
    """For one that has just been told to call `start_task`."""
    due = bench.now() + bench.settings.usable()[PICKUP_TIMEOUT]
    happen(db, bench.now(), "roost", session.id, PickupExpected(due))


def _told_its_scope(session: Session, text: str) -> Options:
    """A proposal's messages tell it themselves, so that the preview is all that it gets."""
    if session.proposal or not text:
        return session.options
    return replace(session.options, instructions=f"{session.options.instructions}\n\n{text}".strip())


async def carry_setup(workspace: Workspace, harness: Harness) -> None:
    """Git brings the tracked files that set the agent up; these are the untracked ones."""
    for checkout in workspace.checkouts:
        source = checkout.user_checkout
        if not source or not is_machine_user(workspace.worktree.owner_id):  # they are the machine user's
            continue
        if await asyncio.to_thread(os.path.isdir, source):
            files = await asyncio.to_thread(repository.untracked_matching, source, harness.facts.setup_files)
            await workspace.steward.carry(checkout.path, files)


async def starting_folder(workspace: Workspace, subfolder: str, notices: list[str]) -> str:
    top = workspace.worktree.path
    if not subfolder:
        return top
    if await workspace.steward.is_folder(folder := os.path.join(top, subfolder)):
        return folder
    notices.append(f"The worktree has no folder {subfolder}; starting at its top.")
    return top
