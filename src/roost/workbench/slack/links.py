"""Letting a Slack user act as a roost user.

The link goes to the Slack user alone, and takes a roost user to redeem. So whoever does has shown both.
"""

import secrets

from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.records import User
from roost.model.slack import Member, SlackInvitation, SlackLink
from roost.model.slack_settings import LINK_LIFE
from roost.model.text import listed, one_line, title_from
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench, log
from roost.workbench.devices.reach import outer_origin
from roost.workbench.tokens import digest_of


def web_origin(bench: Workbench) -> str:
    """The address for other devices if there is one, since Slack is read on those too."""
    try:
        return outer_origin(bench)
    except Refusal:
        return bench.url or ""


async def invite(bench: Workbench, actor: User, member: Member) -> str:
    """Returns the link. In its fragment, the secret reaches no proxy's log."""
    authorize(actor, "operate", None)
    name, team_name = (one_line(title_from(text, 80)) for text in (member.name, member.team_name))
    member = Member(member.team, member.user, name or member.user, team_name or member.team)
    secret, expires_at = secrets.token_hex(16), bench.now() + bench.settings.usable()[LINK_LIFE]
    async with bench.store.write(quietly=True) as db:
        db.slack_invitations.replace(
            SlackInvitation(member.id, digest_of(secret), member, expires_at), bench.now()
        )
    return f"{web_origin(bench)}/settings/slack#link={secret}"


def invitation_for(bench: Workbench, link: str) -> SlackInvitation:
    """By the whole link, or its secret."""
    found = bench.read.slack_invitations.find(digest=digest_of(link.strip().rpartition("#link=")[2]))
    if not found or found.expires_at <= bench.now():
        raise Invalid(
            "That link has been used, has expired, or was replaced by a newer one.",
            hint="Mention roost in Slack to get another.",
        )
    return found


async def redeem(bench: Workbench, actor: User, link: str) -> SlackLink:
    async with bench.store.write() as db:
        invitation = invitation_for(bench, link)
        db.slack_invitations.remove(invitation)
        linked = SlackLink(invitation.id, actor.id, invitation.member, bench.now())
        db.slack_links.remove(linked)
        db.slack_links.add(linked)
        audit(db, bench.now(), actor, "slack.linked", actor, f"Linked the Slack user {linked.member.name}")
    log.info("Slack user %s was linked to %s", linked.id, actor.id)
    return linked


def list_links(bench: Workbench, actor: User) -> list[SlackLink]:
    return bench.read.slack_links.of(actor.id)


async def unlink(bench: Workbench, actor: User, reference: str) -> SlackLink:
    """Their sessions go on, and their threads hear no more of them."""
    async with bench.store.write() as db:
        link = _named(list_links(bench, actor), reference)
        sever(db, link)
        audit(db, bench.now(), actor, "slack.unlinked", actor, f"Unlinked the Slack user {link.member.name}")
    log.info("Slack user %s was unlinked", link.id)
    return link


def sever(db: Queries, link: SlackLink) -> None:
    for thread in db.slack_threads.linked(team=link.member.team, user=link.member.user):
        for mention in db.slack_mentions.unsettled(thread.id):
            db.slack_mentions.change(mention, state="ignored", text="")
    db.slack_links.remove(link)


def _named(links: list[SlackLink], reference: str) -> SlackLink:
    wanted = reference.removeprefix("@").casefold()
    found = [each for each in links if wanted in (each.id.casefold(), each.member.user.casefold())]
    found = found or [each for each in links if wanted == each.member.name.casefold()]
    if not found:
        raise NotFound(f"No Slack user {reference} is linked to you.", hint="`roost slack` lists them.")
    if len(found) > 1:
        raise Refusal(
            f"Several Slack users are {reference}.", hint=f"Name one of {listed(each.id for each in found)}."
        )
    return found[0]
