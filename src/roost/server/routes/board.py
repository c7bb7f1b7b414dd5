"""The board, and what its toolbar needs."""

from typing import Annotated, Literal, get_args

from fastapi import Query

from roost.model.board import Group, Lane, Section
from roost.model.text import as_unicode
from roost.server.context import Actor, After, Bench, View
from roost.server.routing import api_router
from roost.server.views.board import (
    board_view,
    changed_worktree_view,
    overview_view,
    repository_view,
    worktree_page_view,
)
from roost.wire import board as wire
from roost.workbench.board import recent, sizes
from roost.workbench.board.overview import overview
from roost.workbench.board.sections import Wanted, read_board
from roost.workbench.board.worktrees import page_of_worktrees
from roost.workbench.projects.branches import list_bases

router = api_router("board")


@router.get("/overview")
async def get_overview(bench: Bench, actor: Actor) -> wire.Overview:
    with bench.store.snapshot():
        return overview_view(overview(bench, actor))


@router.get("/board")
async def get_board(
    bench: Bench,
    actor: Actor,
    view: View,
    project: str | None = None,
    text: Annotated[str, Query(max_length=1000)] = "",
    by: Literal["lane", "group"] = "lane",
    only: Section | None = None,
    offset: After = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
    measure: bool = True,
) -> wire.Board:
    """A page of each lane or group, or `only` of one. Without `measure` it doesn't wait for git."""
    sections = (only,) if only else get_args(Lane if by == "lane" else Group)
    wanted = Wanted(sections, project, text, offset, limit)
    if measure:
        await sizes.measure(bench, read_board(bench, actor, wanted).worktrees_in_use)
    with bench.store.snapshot():
        board = read_board(bench, actor, wanted)
        return board_view(view, board, measured=not sizes.unmeasured(bench, board.worktrees_in_use))


@router.get("/board/worktrees")
async def get_worktree_page(
    bench: Bench,
    actor: Actor,
    view: View,
    project: str | None = None,
    text: Annotated[str, Query(max_length=1000)] = "",
    limit: Annotated[int, Query(ge=1)] = 20,
) -> wire.WorktreePage:
    """The newest worktrees whose name has each word of `text`."""
    page = page_of_worktrees(bench, actor, project, text, limit)
    await sizes.measure(bench, [each.id for each in page.worktrees])
    with bench.store.snapshot():
        return worktree_page_view(view, page)


@router.get("/recent-changes")
async def get_recent_changes(
    bench: Bench, actor: Actor, view: View, project: str | None = None
) -> wire.RecentChanges:
    repositories = await recent.changed_repositories(bench, actor, project)
    worktrees = await recent.changed_worktrees(bench, actor, project)
    return {
        "repositories": list(map(repository_view, repositories)),
        "worktrees": [changed_worktree_view(view, each) for each in worktrees],
    }


@router.get("/projects/{project}/branches")
async def list_branches(bench: Bench, actor: Actor, project: str) -> wire.Branches:
    bases = await list_bases(bench, actor, project)
    return {
        "default": bases.usual and as_unicode(bases.usual),
        "names": list(map(as_unicode, bases.branches)),
    }
