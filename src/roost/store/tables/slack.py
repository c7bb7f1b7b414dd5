"""Linked Slack users, their threads, and what was said and posted in those."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Table, Text, select

from roost.model.slack import UNSETTLED, Member, Mention, Post, SlackInvitation, SlackLink, Thread, in_order
from roost.store.columns import Json, identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

links = Table(
    "slack_links",
    metadata,
    identifier(),
    owner(),
    required("member", Json(Member)),
    required("created_at", Float),
)

invitations = Table(
    "slack_invitations",
    metadata,
    identifier(),
    required("digest"),
    required("member", Json(Member)),
    required("expires_at", Float),
)

threads = Table(
    "slack_threads",
    metadata,
    identifier(),
    required("team"),
    required("channel"),
    required("ts"),
    required("user"),
    owner(),
    required("read_to"),
    required("created_at", Float),
    required("updated_at", Float),
    # No foreign key: a thread must remember what it has heard when its session is gone.
    Column("session_id", Text, index=True),
)

mentions = Table(
    "slack_mentions",
    metadata,
    identifier(),
    link("thread_id", "slack_threads", optional=True, index=True),
    required("ts"),
    required("text"),
    Column("about", Text),
    required("is_press", Boolean),
    required("state"),
    required("created_at", Float),
    Column("problem", Text),
)

posts = Table(
    "slack_posts",
    metadata,
    Column("thread_id", Text, ForeignKey("slack_threads.id", ondelete="CASCADE"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("ts", Text),
    required("digest"),
)


class SlackLinks(Rows[SlackLink]):
    table, record = links, SlackLink

    def of(self, owner_id: str) -> list[SlackLink]:
        return self._all(select(links).filter_by(owner_id=owner_id).order_by(links.c.created_at))


class SlackInvitations(Rows[SlackInvitation]):
    table, record = invitations, SlackInvitation

    def replace(self, invitation: SlackInvitation, now: float) -> None:
        is_over = (invitations.c.id == invitation.id) | (invitations.c.expires_at < now)
        self._connection.execute(invitations.delete().where(is_over))
        self.add(invitation)


class SlackThreads(Rows[Thread]):
    table, record = threads, Thread

    def linked(self, **equal: str) -> list[Thread]:
        """Those whose member still acts as the user who owns them."""
        is_its_link = (links.c.id == threads.c.team + "-" + threads.c.user) & (
            links.c.owner_id == threads.c.owner_id
        )
        return self._all(select(threads).filter_by(**equal).join(links, is_its_link))


class SlackMentions(Rows[Mention]):
    table, record = mentions, Mention

    def of(self, thread_id: str) -> list[Mention]:
        """In the order in which they were written, whatever that of their arrival."""
        found = self._all(select(mentions).filter_by(thread_id=thread_id))
        return sorted(found, key=lambda mention: in_order(mention.ts))

    def unsettled(self, thread_id: str) -> list[Mention]:
        return [mention for mention in self.of(thread_id) if mention.state in UNSETTLED]

    def forget_ignored_before(self, moment: float) -> None:
        is_old = mentions.c.thread_id.is_(None) & (mentions.c.created_at < moment)
        self._connection.execute(mentions.delete().where(is_old))


class SlackPosts(Rows[Post]):
    table, record = posts, Post

    def of(self, thread_id: str) -> list[Post]:
        return self._all(select(posts).filter_by(thread_id=thread_id))

    def put(self, post: Post) -> None:
        self.remove(post)
        self.add(post)
