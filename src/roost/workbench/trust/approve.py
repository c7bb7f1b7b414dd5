"""Approving a project's `roost.toml`, and taking the approval back."""

from roost.model.errors import NotFound, Refusal
from roost.model.project_file import FILE_NAME
from roost.model.records import Project, User
from roost.model.trust import TrustedCopy
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.setup.ahead import tend_spare
from roost.workbench.trust.offer import offer_of
from roost.workbench.trust.sightings import settle, sight, trust_lock
from roost.workbench.trust.source import Source


async def approve(
    bench: Workbench, actor: User, project: Project, source: Source, digest: str, *, force: bool
) -> None:
    """`digest` is of the text that the user was shown. `force` accepts that an agent may have written it."""
    authorize(actor, "manage", project)
    async with trust_lock(bench, project):
        offer = await offer_of(bench, actor, project, source)
        if offer.fault:
            raise offer.fault
        if offer.text is None or offer.digest != digest:
            raise Refusal(
                f"{source.name} has changed since it was shown, so nothing was approved.",
                hint="Run `roost trust` again.",
            )
        if offer.state == "trusted":
            return
        if offer.suspect and not force:
            raise Refusal(
                f"The agent of the session {offer.suspect.id} may have written {source.name}.",
                hint="Read it with `roost trust` in a terminal, or add --force.",
            )
        seen = await sight(bench, project)
        async with bench.store.write() as db:
            if offer.trusted:
                db.trusted_copies.remove(offer.trusted)
            db.trusted_copies.add(TrustedCopy(project.id, actor.id, offer.text, source.name, bench.now()))
            settle(db, seen)
            announce(db, bench.now(), actor, "trust.approved", project, digest=digest)
            what = f"Trusted the {FILE_NAME} of {project.name} with the digest {digest[:12]}"
            audit(db, bench.now(), actor, "trust.approved", project, what)
    tend_spare(bench, project, anew=True)


async def revoke(bench: Workbench, actor: User, project: Project) -> None:
    authorize(actor, "manage", project)
    async with trust_lock(bench, project):
        if not (trusted := bench.read.trusted_copies.find(project_id=project.id)):
            raise NotFound(
                f"{project.name} has no trusted {FILE_NAME}.",
                hint="`roost trust --show` says what is in force.",
            )
        seen = await sight(bench, project)
        async with bench.store.write() as db:
            db.trusted_copies.remove(trusted)
            settle(db, seen)
            announce(db, bench.now(), actor, "trust.revoked", project)
            what = f"Stopped trusting the {FILE_NAME} of {project.name}"
            audit(db, bench.now(), actor, "trust.revoked", project, what)


def require_a_person(bench: Workbench, within: str | None) -> None:
    """An agent that reads "Run `roost trust`" would otherwise oblige. `within` is the caller's session."""
    session = bench.read.sessions.find(id=within) if within else None
    if not session or not session.harness:
        return
    # `roost shell` gives the user the agent's environment, so the caller may be either.
    if not bench.read.processes.live(worktree_id=session.worktree_id, kind="shell"):
        raise Refusal(
            f"Only the user decides whether {FILE_NAME} is trusted, and this is an agent's session.",
            hint="Ask them to run `roost trust` in a terminal of their own.",
        )
