"""Bringing one thread up to date. Each step can be repeated, so after any failure it only begins again."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from roost.client import Client
from roost.model.setting_types import Settings
from roost.model.slack import in_order
from roost.model.slack_settings import CATCH_UP_DAYS
from roost.slack.blocks import Message, mark_on
from roost.slack.incoming import all_text_of, attached_to, mention_from, person_behind, plain_text
from roost.slack.messages import in_brief, messages_of
from roost.slack.web_api import NotYet, Rejected, WebApi

if TYPE_CHECKING:
    from roost.wire.slack import SlackAside, SlackChannel, SlackPost, SlackThread

log = logging.getLogger("roost.slack")


class Tender:
    """One at a time may work on a thread."""

    def __init__(
        self, roost: Client, slack: WebApi, settings: Settings, environment: Mapping[str, str] | None
    ) -> None:
        self._roost = roost
        self._slack = slack
        self._settings = settings
        self._environment = None if environment is None else dict(environment)
        # By a thread's id and a message's key. A new process finds both out again, by asking Slack.
        self._unsent: set[tuple[str, str]] = set()
        self._rejected: set[tuple[str, str, str]] = set()  # and its digest

    def catch_up(self, thread_id: str) -> None:
        """Slack keeps an event for only minutes, but the thread still has the message."""
        thread = self._roost.slack_thread(thread_id)
        since = max(thread["listens_since"], self._horizon())
        unheard = (each for each in self._read(thread, since) or () if each["ts"] not in thread["heard"])
        self._hear_late(thread["channel"], unheard, {thread["user"]: since})

    def find_new_threads(self, channel: SlackChannel) -> list[str]:
        """The ids of those that a missed mention begins."""
        since = {user: max(at, self._horizon()) for user, at in channel["listens_since"].items()}
        try:
            messages = self._slack.channel(channel["id"], min(since.values()))
        except Rejected as error:
            log.warning("Channel %s can't be read: %s", channel["id"], error)
            return []
        return self._hear_late(channel["id"], messages, since)

    def tend(self, thread_id: str) -> float | None:
        """Returns the seconds after which Slack will take what is still to be shown."""
        while True:
            thread = self._roost.slack_thread(thread_id)
            wait = self._show(thread)
            if not (ts := thread["next"]) or thread["projects"]:
                return wait
            asides = [] if thread["next_is_press"] else self._asides(thread, ts)
            self._roost.act_in_slack_thread(thread_id, ts=ts, asides=asides, environment=self._environment)

    def _horizon(self) -> float:
        return time.time() - self._settings[CATCH_UP_DAYS] * 86_400

    def _hear_late(
        self, channel: str, messages: Iterable[dict[str, Any]], since: Mapping[str, float]
    ) -> list[str]:
        """`since` is by user, and nobody else is heard. Returns the threads that have taken one."""
        taken = []
        for message in messages:
            mention = mention_from(self._slack.account, channel, message)
            if mention and float(mention["ts"]) > since.get(mention["user"], math.inf):
                mention["text"] = plain_text(mention["text"], self._slack.name_of)
                if (heard := self._roost.hear_slack_mention(mention))["outcome"] == "taken":
                    taken.append(heard["thread"])
        return taken

    def _show(self, thread: SlackThread) -> float | None:
        posts, waits, may_post = self._confirmed_posts(thread), [], True
        for message in self._acceptable_messages(thread):
            post = posts.get(message.key)
            ts = post["ts"] if post else None
            if post and ts and post["digest"] == message.digest:
                continue
            try:
                if ts:
                    self._slack.edit(thread["channel"], ts, message)
                    self._note(thread, message, ts)
                elif may_post:
                    self._post(thread, message, is_noted=post is not None)
            except NotYet as later:
                waits.append(later.seconds)
                may_post = may_post and ts is not None  # none may overtake it
            except Rejected as error:
                log.warning("Thread %s lacks its %s: %s", thread["id"], message.key, error)
                self._rejected.add((thread["id"], message.key, message.digest))
                waits.append(0)  # for its brief form
                may_post = may_post and ts is not None
        return min(waits, default=None)

    def _acceptable_messages(self, thread: SlackThread) -> Iterator[Message]:
        """Slack doesn't say how long a message may be. One that it has rejected is tried in brief."""
        for whole in messages_of(thread):
            for message in (whole, in_brief(whole, thread["url"])):
                if (thread["id"], message.key, message.digest) not in self._rejected:
                    yield message
                    break

    def _post(self, thread: SlackThread, message: Message, *, is_noted: bool) -> None:
        if not is_noted:
            self._note(thread, message, None)
        self._unsent.discard(name := (thread["id"], message.key))
        try:
            ts = self._slack.post(thread["channel"], thread["ts"], message)
        except (NotYet, Rejected):
            self._unsent.add(name)
            raise
        self._note(thread, message, ts)

    def _note(self, thread: SlackThread, message: Message, ts: str | None) -> None:
        self._roost.note_slack_post(thread["id"], key=message.key, ts=ts, digest=message.digest)

    def _confirmed_posts(self, thread: SlackThread) -> dict[str, SlackPost]:
        """One whose answer was lost is looked for in the thread before it is posted again."""
        posts = {post["key"]: post for post in thread["posts"]}
        doubted = {key for key in posts if not posts[key]["ts"] and (thread["id"], key) not in self._unsent}
        for message in (doubted and self._read(thread)) or ():
            mark = mark_on(message) if message.get("user") == self._slack.account.bot_user else None
            if mark and mark[0] in doubted:
                posts[mark[0]] = {"key": mark[0], "ts": message["ts"], "digest": mark[1]}
                self._roost.note_slack_post(thread["id"], **posts[mark[0]])
        self._unsent |= {(thread["id"], key) for key in doubted if not posts[key]["ts"]}
        return posts

    def _asides(self, thread: SlackThread, ts: str) -> list[SlackAside] | None:
        """The messages before that mention, and what is attached to it: its author didn't write that."""
        if (messages := self._read(thread)) is None:
            return [] if ts == thread["ts"] else None
        asides = []
        for each in messages:
            if in_order(each["ts"]) < in_order(ts) and each.get("user") != self._slack.account.bot_user:
                author = self._author_of(each)
                asides.append(self._aside(each["ts"], person_behind(each), author, all_text_of(each)))
            elif each["ts"] == ts and (attached := attached_to(each)):
                asides.append(self._aside(ts, "", "Attached to the user's message", attached))
        return asides

    def _aside(self, ts: str, user: str, name: str, markup: str) -> SlackAside:
        return {"ts": ts, "user": user, "name": name, "text": plain_text(markup, self._slack.name_of)}

    def _author_of(self, message: dict[str, Any]) -> str:
        if user := person_behind(message):
            return self._slack.name_of(user)
        return f"{message.get('username') or message.get('bot_profile', {}).get('name', 'Unnamed')} (an app)"

    def _read(self, thread: SlackThread, since: float = 0) -> list[dict[str, Any]] | None:
        try:
            return self._slack.thread(thread["channel"], thread["ts"], since)
        except Rejected as error:
            log.warning("Thread %s can't be read: %s", thread["id"], error)
            return None
