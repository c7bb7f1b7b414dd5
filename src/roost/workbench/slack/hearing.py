"""Taking down what is said to roost. It is stored before Slack is told that it has arrived."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from roost.model.records import User
from roost.model.slack import Mention, Thread
from roost.model.slack_settings import CATCH_UP_DAYS
from roost.model.text import as_unicode, listed
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench

Reception: TypeAlias = Literal["taken", "repeated", "unlinked", "not_theirs"]


@dataclass(frozen=True)
class Said:
    team: str
    channel: str
    thread_ts: str
    ts: str
    user: str
    text: str
    button: str | None  # what it is about, if one was pressed
    files: Sequence[str]  # their names

    @property
    def thread_id(self) -> str:
        return f"{self.team}-{self.channel}-{self.thread_ts}"


async def hear(bench: Workbench, actor: User, said: Said) -> Reception:
    """A message is known by its ts, which its redelivery, its edit and a second kind of event all share."""
    authorize(actor, "operate", None)
    key, now, is_press = f"{said.team}-{said.channel}-{said.ts}", bench.now(), said.button is not None
    mention = Mention(key, None, said.ts, "", said.button, is_press, "ignored", now)
    # One that was turned away must be known for as long as catching up could find it.
    memory = (bench.settings.usable()[CATCH_UP_DAYS] + 1) * 86_400
    async with bench.store.write() as db:
        if db.slack_mentions.find(id=key):
            return "repeated"
        db.slack_mentions.forget_ignored_before(now - memory)
        if (reception := _admit(db, said, now)) == "taken":
            text, problem = as_unicode(said.text), _left_behind(said.files)
            mention = replace(mention, thread_id=said.thread_id, text=text, state="pending", problem=problem)
        db.slack_mentions.add(mention)
    return reception


def _left_behind(files: Sequence[str]) -> str | None:
    if not files:
        return None
    return as_unicode(
        f"The agent doesn't get {listed(files)}: files in Slack are not passed on. "
        "Paste text into a message, or add an image in the web app."
    )


def _admit(db: Queries, said: Said, now: float) -> Reception:
    if not (link := db.slack_links.find(id=f"{said.team}-{said.user}")):
        return "unlinked"
    if not (thread := db.slack_threads.find(id=said.thread_id)):
        where = (said.thread_id, said.team, said.channel, said.thread_ts)
        db.slack_threads.add(Thread(*where, said.user, link.owner_id, "0.0", now, now))
        return "taken"
    if (thread.user, thread.owner_id) != (said.user, link.owner_id):
        has_session = db.sessions.find(id=thread.session_id, deleted=False)
        if has_session or said.button is not None or db.slack_mentions.unsettled(thread.id):
            return "not_theirs"
        db.slack_threads.change(thread, user=said.user, owner_id=link.owner_id, session_id=None)
    db.slack_threads.change(thread, updated_at=now)
    return "taken"
