"""Sharing a project, and control of a session."""

from roost.server.context import Actor, Bench, TheSession, View
from roost.server.routing import api_router
from roost.wire.sessions import Session
from roost.wire.worktrees import Project
from roost.workbench import sharing
from roost.workbench.projects.find import project_named

router = api_router("sharing")


@router.put("/projects/{project}/sharing")
async def share_project(bench: Bench, actor: Actor, view: View, project: str) -> Project:
    """With its owner's organization."""
    return view.project(
        await sharing.share_project(bench, actor, project_named(bench, actor, project), shared=True)
    )


@router.delete("/projects/{project}/sharing")
async def unshare_project(bench: Bench, actor: Actor, view: View, project: str) -> Project:
    return view.project(
        await sharing.share_project(bench, actor, project_named(bench, actor, project), shared=False)
    )


@router.put("/sessions/{session_id}/control/{person}")
async def share_control(bench: Bench, actor: Actor, view: View, session: TheSession, person: str) -> Session:
    """`person` is a name or an id. Through the agent, they can do all that its owner's login allows."""
    return view.session(await sharing.share_control(bench, actor, session, person, shared=True))


@router.delete("/sessions/{session_id}/control/{person}")
async def withdraw_control(
    bench: Bench, actor: Actor, view: View, session: TheSession, person: str
) -> Session:
    return view.session(await sharing.share_control(bench, actor, session, person, shared=False))
