"""How a session's next process is to differ from its last."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from roost.agents.registry import adapter_of, harness_named
from roost.model.errors import Refusal
from roost.model.options import Options
from roost.model.records import Session, User
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.profiles import agent_named, variables_of
from roost.workbench.transcripts.outline import add_notice


@dataclass(frozen=True)
class Change:
    agent: str | None = None  # a harness, or an Agent
    chat: bool | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    why_a_brief: str | None = None  # then it begins another conversation, with a brief of this one
    now: bool = False  # a running turn may be cut off


def changed(bench: Workbench, actor: User, session: Session, change: Change) -> Session:
    """Nothing is stored."""
    if not session.harness and not session.outside and replace(change, now=False) != Change():
        raise Refusal(
            f"The session {session.id} is a command, not an agent.",
            hint="Start an agent in its worktree with `roost claude --worktree NAME`.",
        )
    if session.course.reviews and change.options.get("readonly") is False:
        raise Refusal(
            f"The session {session.id} reviews, so it stays in Readonly.",
            hint="Accept its drafts, and send them to the worktree's agent with `roost continue`.",
        )
    if change.agent:
        session = _with_agent(bench, actor, session, change.agent)
    if session.harness:
        session = replace(session, chat=runs_as_chat(session.harness, change.chat, usually=session.chat))
    return replace(session, options=replace(session.options, **change.options))


def runs_as_chat(harness: str, wanted: bool | None, *, usually: bool) -> bool:
    facts = adapter_of(harness).facts
    if wanted is False and not facts.has_terminal:
        raise Refusal(f"roost runs {facts.title} only as a chat.", hint="Leave out --terminal.")
    return not facts.has_terminal or (usually if wanted is None else wanted)


def store_change(bench: Workbench, db: Queries, actor: User, was: Session, session: Session) -> None:
    stored, at = db.sessions.get(id=session.id), bench.now()
    db.sessions.change(
        stored, harness=session.harness, agent=session.agent, chat=session.chat, options=session.options
    )
    if session.harness != was.harness:
        db.sessions.change(stored, reported_model=None, reported_effort=None)
        announce(db, at, actor, "session.harness", session, harness=session.harness, before=was.harness)
    has_terminal = session.harness and adapter_of(session.harness).facts.has_terminal
    picked_up = bool(session.chat and has_terminal and (not was.chat or was.course.picked_up))
    db.sessions.change(stored, course=replace(stored.course, picked_up=picked_up))
    if session.chat != was.chat:
        announce(db, at, actor, "session.mode", session, mode="chat" if session.chat else "terminal")
    if (options := session.options) != was.options:
        if options.model != was.options.model:
            db.sessions.change(stored, reported_model=None)
        if options.effort != was.options.effort:
            db.sessions.change(stored, reported_effort=None)
        shown = {"model": options.model, "effort": options.effort, "approvals": options.approvals}
        announce(db, at, actor, "session.options", session, **shown, readonly=options.readonly)
        if options.readonly != was.options.readonly:
            add_notice(db, at, session, f"Switched to {'Readonly' if options.readonly else 'Edit'}.")
        if options.model != was.options.model and session.harness == was.harness:
            add_notice(db, at, session, f"The model is now {options.model or 'the default'}.")


def _with_agent(bench: Workbench, actor: User, session: Session, name: str) -> Session:
    """A model, arguments and variables are one Agent's. What the user allows it lasts, whoever takes over."""
    if actor.id != session.owner_id and name != session.agent:
        harness_named(name, bench.settings.usable())  # no other Agent of either person is for them to give it
    harness, profile = agent_named(bench, bench.read.users.get(id=session.owner_id), name)
    if not profile and (harness, None) == (session.harness, session.agent):
        return session
    was, own = session.options, profile.options if profile else Options()
    options = replace(
        own,
        effort=own.effort or was.effort,
        land=was.land,
        approvals=was.approvals or own.approvals,
        readonly=was.readonly or own.readonly,
        instructions=own.instructions or was.instructions,
    )
    agent, environment = profile.name if profile else None, session.environment
    if agent != session.agent:
        environment = environment.without(variables_of(bench, session))
    return replace(session, harness=harness, agent=agent, options=options, environment=environment)
