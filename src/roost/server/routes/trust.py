"""Drafting a project's `roost.toml`, and approving it."""

from roost.model.records import Project
from roost.model.text import as_unicode
from roost.server.context import Actor, Bench
from roost.server.routing import api_router
from roost.server.views.trust import trust_view
from roost.wire import trust as wire
from roost.workbench.processes.environment import environment_of
from roost.workbench.projects.around import project_meant
from roost.workbench.trust import approve, offer
from roost.workbench.trust.doubts import doubts_about
from roost.workbench.trust.initialize import initialize
from roost.workbench.trust.source import Source, source_from

router = api_router("trust")


@router.post("/trust/show")
async def show_trust(bench: Bench, actor: Actor, body: wire.TrustQuestion) -> wire.Trust:
    """A POST, because it may adopt the folder, and fetching takes an environment."""
    project, source = await _meant(bench, actor, body)
    notices = []
    if body.get("fetch"):
        environment = await environment_of(bench, actor.id, body.get("environment"))
        notices = await offer.fetch(bench, actor, project, source, environment)
    offered = await offer.offer_of(bench, actor, project, source)
    return trust_view(bench, offered, notices + await doubts_about(bench, offered))


@router.post("/trust/approve")
async def approve_trust(bench: Bench, actor: Actor, body: wire.Approval) -> wire.Trust:
    """Refuses unless the file still has the `digest` that was shown."""
    approve.require_a_person(bench, body.get("within"))
    project, source = await _meant(bench, actor, body)
    await approve.approve(bench, actor, project, source, body["digest"], force=body.get("force", False))
    return trust_view(bench, await offer.offer_of(bench, actor, project, source), [])


@router.post("/trust/revoke")
async def revoke_trust(bench: Bench, actor: Actor, body: wire.Revocation) -> wire.Trust:
    approve.require_a_person(bench, body.get("within"))
    project, source = await _meant(bench, actor, body)
    await approve.revoke(bench, actor, project)
    return trust_view(bench, await offer.offer_of(bench, actor, project, source), [])


@router.post("/init", status_code=201)
async def init_project(bench: Bench, actor: Actor, body: wire.InitRequest) -> wire.Initialized:
    project, source = await _meant(bench, actor, body)
    private = body.get("private", False)
    made = await initialize(bench, actor, project, source, private=private)
    return {
        "project": project.name,
        "path": as_unicode(made.path),
        "private": private,
        "text": made.text,
        "checks": made.checks,
    }


async def _meant(bench: Bench, actor: Actor, body: wire.OfAProject) -> tuple[Project, Source]:
    project = await project_meant(bench, actor, body.get("project"), body.get("from_folder"))
    return project, await source_from(bench, actor, project, body.get("from_folder"))
