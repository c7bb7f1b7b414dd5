"""A thread's first mention starts a chat in a new worktree."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from roost.agents.registry import HARNESSES
from roost.model.errors import Invalid, NotFound
from roost.model.names import automatic_name
from roost.model.options import EFFORTS, Options
from roost.model.profiles import DEFAULT
from roost.model.records import Session, User
from roost.model.slack import PROJECT, Aside, Mention, Thread
from roost.model.slack_words import split_options, with_context
from roost.model.text import listed, title_from
from roost.store.queries import Queries
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.processes.start import Connection
from roost.workbench.projects.find import project_named
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.slack.threads import owner_of, session_of
from roost.workbench.worktrees.wish import Wish

_USAGE = (
    "Say what to do, as in: Fix the login test. "
    "Before or after it, project=, harness=, model= and effort= choose where and how."
)


def projects_to_choose_from(bench: Workbench, thread: Thread) -> list[str]:
    """Empty unless the thread waits for that choice."""
    waiting = bench.read.slack_mentions.unsettled(thread.id)
    if not waiting or waiting[0].is_press or session_of(bench, thread):
        return []
    names = _project_names(bench, thread)
    is_unclear = len(names) > 1 and _has_a_request(waiting[0]) and not _chosen_project(waiting, names)
    return names if is_unclear else []


async def start(
    bench: Workbench,
    thread: Thread,
    waiting: Sequence[Mention],
    asides: Sequence[Aside] | None,
    environment: Mapping[str, str] | None,
) -> None:
    """With the first of the mentions that wait. A later one may name its project."""
    mention, owner = waiting[0], owner_of(bench, thread)
    given, text = split_options(mention.text)
    if not _has_a_request(mention):
        raise Invalid("There is nothing to do yet.", _USAGE)
    names = _project_names(bench, thread)
    if not (project := _chosen_project(waiting, names) or next(iter(names), None)):
        raise NotFound("roost has no project yet.", hint="Run `roost adopt PATH` on its machine.")
    has_git = bench.read.repositories.of(project_named(bench, owner, project).id)
    options = Options(model=given.get("model"))
    if "effort" in given:
        if not (effort := next((each for each in EFFORTS if each == given["effort"].lower()), None)):
            raise Invalid(f"There is no effort {given['effort']}.", hint=f"Choose from {listed(EFFORTS)}.")
        options = replace(options, effort=effort)

    def tie_to_thread(db: Queries, session: Session) -> None:
        db.slack_threads.change(thread, session_id=session.id)
        db.slack_mentions.change(mention, state="launching")

    request = Request(
        harness=given.get("harness") or _usual_harness(bench, owner),
        prompt=with_context(text, asides, thread.user),
        options=options,
        project=project,
        folder=None,
        wish=Wish(name=_worktree_name(mention, text) if has_git else None),
        environment=environment,
        connection=Connection(),
        foreground=False,
        why="It was launched from a thread in Slack",
        chat=True,
        title=title_from(text),
        with_session=tie_to_thread,
    )
    await launch(bench, owner, request)


def _worktree_name(mention: Mention, text: str) -> str:
    """The mention's own, so a launch that a crash has cut off goes on in the worktree that it made."""
    title = title_from(text)
    words = automatic_name(title, ()) if any(map(str.isalnum, title)) else "slack"
    return f"{words}-{hashlib.sha256(mention.id.encode()).hexdigest()[:5]}"


def _has_a_request(mention: Mention) -> bool:
    return split_options(mention.text)[1].lower() not in ("", "help")


def _project_names(bench: Workbench, thread: Thread) -> list[str]:
    return [project.name for project in visible_projects(bench, owner_of(bench, thread)).values()]


def _chosen_project(waiting: Sequence[Mention], known: Sequence[str]) -> str | None:
    """A slip in a later mention names none, or it would take the request down with it."""
    first, *later = (
        (each.text if each.about == PROJECT else None)
        if each.is_press
        else split_options(each.text)[0].get("project")
        for each in waiting
    )
    folded = {name.casefold() for name in known}
    return first or next((name for name in later if name and name.casefold() in folded), None)


def _usual_harness(bench: Workbench, owner: User) -> str:
    if bench.read.profiles.find(owner_id=owner.id, is_default=True):
        return DEFAULT
    latest_first = bench.read.sessions.all(list(visible_projects(bench, owner)))
    used = (each.harness for each in latest_first if each.harness and each.owner_id == owner.id)
    return next(used, next(iter(HARNESSES)))
