"""Finding threads, noting what was posted in them, and telling which have something new to show."""

from collections.abc import AsyncIterator

from roost.model.errors import NotFound
from roost.model.records import Session, User
from roost.model.slack import Post, Thread
from roost.model.slack_settings import CATCH_UP_DAYS
from roost.model.transcript import Passage
from roost.workbench.access import authorize, visible_projects
from roost.workbench.bench import Workbench

_PAGE = 500


def find_thread(bench: Workbench, actor: User, thread_id: str) -> Thread:
    authorize(actor, "operate", None)
    if not (found := bench.read.slack_threads.linked(id=thread_id)):
        raise NotFound(f"No linked Slack user has the thread {thread_id}.", hint="`roost slack` lists them.")
    return found[0]


def owner_of(bench: Workbench, thread: Thread) -> User:
    """All that a thread does and shows, it does and shows as this user."""
    return bench.read.users.get(id=thread.owner_id)


def session_of(bench: Workbench, thread: Thread) -> Session | None:
    session = bench.read.sessions.find(id=thread.session_id, deleted=False)
    is_visible = session and session.project_id in visible_projects(bench, owner_of(bench, thread))
    return session if is_visible else None


def plan_of(bench: Workbench, session_id: str) -> Passage | None:
    return next(iter(bench.read.passages.last_of_kind(session_id, "plan", 1)), None)


def recent_threads(bench: Workbench, actor: User, team: str) -> list[Thread]:
    authorize(actor, "operate", None)
    read, since = bench.read, bench.now() - bench.settings.usable()[CATCH_UP_DAYS] * 86_400

    def is_recent(thread: Thread) -> bool:
        session = read.sessions.find(id=thread.session_id)
        if thread.updated_at >= since or (session and (session.live or session.updated_at >= since)):
            return True
        return bool(read.slack_mentions.unsettled(thread.id))

    return list(filter(is_recent, read.slack_threads.linked(team=team)))


def known_channels(bench: Workbench, actor: User, team: str) -> dict[str, dict[str, float]]:
    """For each, when the users who have had a thread there were linked."""
    authorize(actor, "operate", None)
    channels: dict[str, dict[str, float]] = {}
    for thread in bench.read.slack_threads.linked(team=team):
        if thread.user not in (users := channels.setdefault(thread.channel, {})):
            users[thread.user] = bench.read.slack_links.get(id=thread.member_id).created_at
    return channels


async def note_post(bench: Workbench, actor: User, post: Post) -> None:
    authorize(actor, "operate", None)
    async with bench.store.write(quietly=True) as db:
        db.slack_posts.put(post)


async def follow_threads(bench: Workbench, actor: User, team: str) -> AsyncIterator[list[str]]:
    """The ids of the recent ones, and then of those whose session has changed."""
    read, after = bench.read, bench.read.events.last_number()
    recent = recent_threads(bench, actor, team)
    # A harness's own plan is only in the transcript, and has no event. So sessions in a run are watched.
    watched = {thread.session_id: 0 for thread in recent if thread.session_id}
    yield [thread.id for thread in recent]
    while True:
        written = bench.store.next_write()
        events = read.events.after(after, limit=_PAGE, session_id=None)
        after = events[-1].number if events else after
        named = {event.session_id for event in events if event.session_id}
        changed = {key for key in named if read.slack_threads.find(session_id=key)}
        watched = dict.fromkeys(changed, 0) | watched
        for key, revision in list(watched.items()):
            if (plan := plan_of(bench, key)) and plan.revision != revision:
                watched[key] = plan.revision
                changed.add(key)
            if not (session := read.sessions.find(id=key)) or not session.is_in_turn:
                del watched[key]
        threads = [each for key in changed for each in read.slack_threads.linked(team=team, session_id=key)]
        if threads:
            yield [thread.id for thread in threads]
        if len(events) < _PAGE:
            await written.wait()
