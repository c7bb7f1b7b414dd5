"""Changing a session's model, effort, approvals, or whether it may edit."""

from collections.abc import Mapping
from dataclasses import replace

from roost.agents.chat import model_choice
from roost.model.errors import Refusal
from roost.model.records import Session, User, new_id
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.opening.whereabouts import where_it_is
from roost.workbench.references import find_session
from roost.workbench.sessions.changes import Change, changed, store_change
from roost.workbench.sessions.resume import in_its_own_environment, rehearse, resume_with_lock


async def adjust(
    bench: Workbench, actor: User, session: Session, change: Change, environment: Mapping[str, str] | None
) -> tuple[Session, list[str]]:
    """Returns it with any notices. A harness fixes its tools as it starts, so most changes restart it."""
    authorize_steering(bench, actor, session)
    if session.outside:
        raise Refusal(where_it_is(session), hint="Change it where it runs.")
    async with bench.lock(session.id):
        was = find_session(bench, actor, session.id)
        if (session := changed(bench, actor, was, change)) == was:
            return was, []
        how = replace(in_its_own_environment(bench, was, environment), change=change)
        model, notices = session.options.model, list[str]()
        if not was.live:  # the message that resumes it would show none of the notices
            session = await rehearse(bench, was, session, how, notices)
        elif was.chat and was.process_id and model and replace(was.options, model=model) == session.options:
            holder = bench.holder(bench.read.processes.get(id=was.process_id))
            await holder.note(model_choice(new_id(), bench.now(), model))
        else:
            started = await resume_with_lock(bench, actor, was, how)
            return started.session, started.notices
        async with bench.store.write() as db:
            store_change(bench, db, actor, was, session)
        return bench.read.sessions.get(id=session.id), notices
