"""What must be seen to before roost first runs the agent of a session that began without it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from roost.agents.registry import ARCHIVES, adapter_of
from roost.model.cloud import going_on_here
from roost.model.errors import Guarded
from roost.model.records import Project, Session, User
from roost.workbench.bench import Workbench
from roost.workbench.elsewhere.find import look_again, users_disk
from roost.workbench.elsewhere.folders import origin_instead, worktree_at
from roost.workbench.elsewhere.history import copy_history
from roost.workbench.events import announce
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.opening.whereabouts import app_of
from roost.workbench.processes.environment import environment_to_resume
from roost.workbench.tasks.briefing import first_message


@dataclass(frozen=True)
class Arrival:
    session: Session
    prompt: str | None
    retold: bool = False  # the harness can't load the conversation there, so it needs roost's transcript


async def arrive(
    bench: Workbench,
    actor: User,
    session: Session,
    prompt: str | None,
    callers: Mapping[str, str] | None,
    notices: list[str],
    *,
    force: bool,
) -> Arrival:
    """For a caller that holds the session's lock."""
    assert session.harness
    title, project = adapter_of(session.harness).facts.title, bench.read.projects.get(id=session.project_id)
    if not session.conversation:
        notices.append(_why_it_starts_anew(session))
        is_untold = session.stage == "open" and not session.unheard_prompt
        task = bench.read.tasks.find(id=session.task_id) if is_untold else None
        prompt = first_message(task, prompt) if task and task.key not in (prompt or "") else prompt
        prompt = going_on_here(session.cloud, prompt) if session.cloud else prompt
        return Arrival(await _with_a_folder(bench, actor, project, session, notices), prompt)

    disk = await users_disk(bench, actor, await environment_to_resume(bench, session, callers))
    if not (found := await look_again(bench, disk, session.harness, session.conversation)):
        notices.append(f"{title} no longer has this conversation, so it starts a new one.")
        return Arrival(await _with_a_folder(bench, actor, project, session, notices), prompt, retold=True)
    if found.is_running and not force:
        raise Guarded(
            f"This conversation is still open in {title}, outside roost, and two agents would write to it.",
            hint="Quit it there first, or resume all the same with --force.",
        )
    if found.is_running is None:
        notices.append(f"roost can't tell whether {title} still has it open elsewhere. If so, quit it there.")
    session = await _with_a_folder(bench, actor, project, session, notices)
    await copy_history(bench, session, disk, found)
    worktree = bench.read.worktrees.get(id=session.worktree_id)
    has_moved = os.path.join(worktree.path, session.subfolder).rstrip("/") != found.folder.rstrip("/")
    is_fenced = not bench.place_kind(worktree.place).local
    return Arrival(session, prompt, is_fenced or (has_moved and not ARCHIVES[found.harness].resumes_anywhere))


def _why_it_starts_anew(session: Session) -> str:
    if session.cloud:
        return (
            "A new conversation starts, and roost fetches no more. If its cloud still works, stop it there."
        )
    stop_it = f" If its agent still works in {app}, stop it there." if (app := app_of(session)) else ""
    return f"roost doesn't know which conversation this was, so a new one starts.{stop_it}"


async def _with_a_folder(
    bench: Workbench, actor: User, project: Project, session: Session, notices: list[str]
) -> Session:
    was = bench.read.worktrees.get(id=session.worktree_id)
    folder = os.path.join(was.path, session.subfolder).rstrip("/") or "/"
    if (
        was.state == "ready"
        and is_at_hand(bench, was)
        and await bench.place_for(was).steward.is_folder(folder)
    ):
        return session
    origin = await origin_instead(bench, actor, project, bench.read.tasks.find(id=session.task_id))
    worktree = await worktree_at(bench, actor, origin, session.title)
    notices.append(f"Its folder, {folder}, is gone. It goes on in {worktree.path}.")
    async with bench.store.write() as db:
        session = db.sessions.change(session, worktree_id=worktree.id, subfolder=origin.subfolder)
        announce(db, bench.now(), actor, "session.moved", session, path=worktree.path)
    return session
