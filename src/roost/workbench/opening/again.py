"""Opening a session that exists."""

from collections.abc import Mapping

from roost.model.errors import Refusal
from roost.model.opening import Connect
from roost.model.records import Session, User
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.opening.app import show_in_app
from roost.workbench.opening.asker import desk_of
from roost.workbench.opening.whereabouts import where_it_is
from roost.workbench.opening.window import resume_in_window, show_in_window
from roost.workbench.sessions.resume import Resumption
from roost.workbench.sessions.run import Started


async def open_again(
    bench: Workbench, actor: User, session: Session, environment: Mapping[str, str] | None, connect: Connect
) -> Started:
    """In its desktop app if it is in one. Else in a window, and one that has ended is resumed first.

    A cloud's link is for the client to open, in its own browser.
    """
    authorize_steering(bench, actor, session)
    if session.course.in_app:
        return await show_in_app(bench, actor, await desk_of(bench, actor, environment), session, connect)
    if session.cloud and session.cloud.url:
        return Started(session, None, False, [], "cloud")
    if session.status.ended:
        return await resume_in_window(bench, actor, session, Resumption(None, environment))
    if session.outside:
        raise Refusal(
            where_it_is(session),
            hint=f"Go on where it runs, or run `roost resume {session.id} --open window`.",
        )
    await show_in_window(bench, await desk_of(bench, actor, environment), session)
    return Started(session, bench.read.processes.find(id=session.process_id), False, [], "window")
