"""Starting a process under a holder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from roost.agents.harness import Command
from roost.holder.protocol import LARGEST_SIDE
from roost.model.activity import Ending
from roost.model.course import Evidence
from roost.model.errors import Invalid, Refusal, Unreachable
from roost.model.exchanges import Token
from roost.model.happenings import ProcessStarted
from roost.model.processes import ProcessSpec
from roost.model.records import Process, ProcessKind, Session, User
from roost.model.scope import Granted
from roost.model.settings import CLIENT_WAIT, OUTPUT_MB, SCREEN_SETTLE, SCROLLBACK, STOP_GRACE
from roost.model.transcript import Picture
from roost.model.variables import Receipt, Received
from roost.places import strays
from roost.store.queries import Queries
from roost.workbench.access import require_fence
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import watch
from roost.workbench.events import announce
from roost.workbench.happenings import Grounds, happen
from roost.workbench.incarnations.copies import begin_record, home_in, note_conversation_folders
from roost.workbench.loose_ends import tie_up
from roost.workbench.messages.queueing import queue
from roost.workbench.processes.follow import follow
from roost.workbench.processes.status import apply_events, seen_to_end
from roost.workbench.repos.members import top_of
from roost.workbench.scope.watching import start_watching
from roost.workbench.worktrees.workspace import Workspace


@dataclass(frozen=True)
class Connection:
    """How the client that asks for a process will be connected to it."""

    terminal: bool = True
    columns: int = 120
    rows: int = 40
    awaits_reader: bool = False
    leashed: bool = False

    def __post_init__(self) -> None:
        if not (0 < self.columns <= LARGEST_SIDE and 0 < self.rows <= LARGEST_SIDE):
            raise Invalid(
                f"A terminal can't be {self.columns} by {self.rows}.",
                hint=f"Give sizes from 1 to {LARGEST_SIDE}.",
            )


@dataclass(frozen=True)
class Opening:
    """A chat's first message. A terminal gets its own with the command."""

    text: str
    pictures: tuple[Picture, ...]


@dataclass(frozen=True)
class Run:
    id: str
    kind: ProcessKind
    command: Command
    folder: str
    connection: Connection
    telemetry_digest: str | None = None
    with_start: Callable[[Queries], None] | None = None  # more to store, in the transaction of the start
    chat: bool = False
    opening: Opening | None = None
    granted: Granted = field(default_factory=Granted)
    received: Received | None = None
    callers: Mapping[str, str] | None = field(default=None, repr=False)  # of whoever asked for it


async def start_process(
    bench: Workbench, actor: User, workspace: Workspace, session: Session | None, run: Run
) -> Process:
    """If it can't start, it is on record as `failed`."""
    place_name = top_of(bench.read, workspace.worktree).place
    require_fence(bench, place_name)
    process = Process(
        id=run.id,
        worktree_id=workspace.worktree.id,
        session_id=session.id if session else None,
        owner_id=workspace.worktree.owner_id,
        kind=run.kind,
        harness=session.harness if session and run.kind == "agent" else None,
        program=run.command.argv[0],
        terminal=run.connection.terminal,
        address=workspace.place.address(run.id),
        started_at=bench.now(),
        type_when_ready=run.command.type_when_ready,
        chat=run.chat,
        incarnation=workspace.incarnation,
    )
    if process.incarnation:
        await begin_record(bench, process)
    await watch(bench, workspace)
    async with bench.store.write() as db:
        require_fence(bench, place_name)  # again, since somebody may have joined meanwhile
        if not bench.can_reach(process):
            raise Unreachable(f"{workspace.worktree.name} has just lost its workspace.", hint="Try again.")
        db.processes.add(process)
        if process.incarnation and process.harness:
            top_id, home = workspace.worktree.top_id, home_in(workspace.place)
            note_conversation_folders(db, top_id, process.harness, run.command.environment, home)
        about = session or workspace.worktree
        announce(db, bench.now(), actor, "process.started", about, process=process.id, kind=process.kind)
        if session and run.kind != "shell":
            grounds = Grounds(Evidence("process", f"{process.program} was started"))
            happen(db, bench.now(), actor, session.id, ProcessStarted(process.id), grounds)
        if run.telemetry_digest:
            db.tokens.add(
                Token(
                    run.telemetry_digest,
                    "telemetry",
                    process.owner_id,
                    workspace.project.id,
                    process.id,
                    bench.now(),
                )
            )
        if session:
            start_watching(db, session, run.granted, process.started_at)
        if session and run.received:
            db.receipts.put(Receipt(session.id, run.received))
        if run.with_start:
            run.with_start(db)
        if session and (opening := run.opening):
            session = db.sessions.get(id=session.id)
            message = queue(bench, db, actor, session, opening.text, now=False, pictures=opening.pictures)
            db.messages.change(message, state="sending")  # ahead of any that were queued before
    try:
        await workspace.place.start(process.address, _spec(workspace, run))
    except Refusal as refusal:
        await tie_up(bench, "note a start that failed", partial(_note_failure, bench, process, refusal))
        raise
    follow(bench, process)
    return process


async def _note_failure(bench: Workbench, process: Process, refusal: Refusal) -> None:
    async with bench.store.write() as db:
        if db.processes.find(id=process.id, ended_at=None):
            failure = seen_to_end(bench.now(), Ending("failed"), refusal.message)
            apply_events(db, process, [failure], bench.masks.of_worktree(process.worktree_id))


def _spec(workspace: Workspace, run: Run) -> ProcessSpec:
    settings, command, connection = workspace.settings, run.command, run.connection
    mark = {strays.MARK: run.id} if workspace.place.local else {}  # elsewhere the kernel ends them all
    return ProcessSpec(
        argv=command.argv,
        folder=run.folder,
        environment={**command.environment, **mark},
        files=dict(command.files),
        stdin=command.stdin,
        terminal=connection.terminal,
        setup=dict(command.setup) if run.chat else None,
        columns=connection.columns,
        rows=connection.rows,
        awaits_reader=connection.awaits_reader,
        leashed=connection.leashed,
        client_wait=settings[CLIENT_WAIT],
        stop_grace=settings[STOP_GRACE],
        screen_settle=settings[SCREEN_SETTLE],
        output_limit=settings[OUTPUT_MB] * 2**20,
        scrollback=settings[SCROLLBACK],
        grants=run.granted.grants,
    )
