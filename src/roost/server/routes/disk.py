"""Tidying up, and the ways back from a folder that is gone."""

from roost.model.text import as_unicode
from roost.server.context import Actor, Bench, TheWorktree, View
from roost.server.problems import problem_view
from roost.server.routing import api_router
from roost.wire.disk import Recovered, RecoverWorktree, Tidied
from roost.wire.worktrees import Project
from roost.workbench.disk.tidying import tidy_now
from roost.workbench.projects import forget
from roost.workbench.projects.find import project_named
from roost.workbench.worktrees import recover

router = api_router("disk")


@router.post("/tidy")
async def tidy(bench: Bench, actor: Actor) -> Tidied:
    """Does at once what the server does every hour."""
    done = await tidy_now(bench, actor)
    return {
        "checkpoints": done.checkpoints,
        "packed_objects": done.packed_objects,
        "output_bytes": done.output_bytes,
        "check_checkouts": done.check_checkouts,
        "problems": [shown for each in done.problems if (shown := problem_view(each))],
    }


@router.post("/worktrees/{worktree_id}/recover")
async def recover_worktree(
    bench: Bench, actor: Actor, view: View, worktree: TheWorktree, body: RecoverWorktree
) -> Recovered:
    """For one whose folder was deleted by hand. Answers once it is set up again."""
    notices = await recover.recover_worktree(bench, actor, worktree, body.get("environment"))
    return {"worktree": view.worktree(worktree), "notices": list(map(as_unicode, notices))}


@router.delete("/projects/{project}")
async def forget_project(bench: Bench, actor: Actor, view: View, project: str) -> Project:
    """Nothing is deleted, and adopting it again brings it back."""
    return view.project(await forget.forget_project(bench, actor, project_named(bench, actor, project)))
