"""A worktree's change: its files, their patches and contents, and what the user has seen of it."""

import asyncio
import base64
from typing import Annotated

from fastapi import Depends, Response
from pydantic_core import to_json

from roost.model.comments import Side, version_of
from roost.model.reports import image_type
from roost.model.text import as_unicode
from roost.server.context import Actor, Bench, TheWorktree
from roost.server.routing import api_router
from roost.server.views.review import change_view, turn_view
from roost.wire import review as wire
from roost.workbench.review import change, parcel, seen, turns
from roost.workbench.review.trees import Trees, trees_named

router = api_router("review", under="/worktrees/{worktree_id}")

_BYTES = "application/octet-stream"
# An agent wrote these bytes, so a browser must never run them as a page of roost's.
_INERT = {"X-Content-Type-Options": "nosniff", "Content-Security-Policy": "default-src 'none'; sandbox"}
_DOWNLOAD = _INERT | {"Content-Disposition": "attachment"}


async def _span(
    since: str | None = None,
    until: str | None = None,
    turn: str | None = None,
    unseen: bool = False,
    own: bool = False,
    fresh: bool = True,
) -> change.Span:
    return change.Span(since, until, turn, unseen, own, fresh)


TheSpan = Annotated[change.Span, Depends(_span)]


async def _trees(bench: Bench, actor: Actor, worktree: TheWorktree, old: str, new: str) -> Trees:
    return await trees_named(bench, actor, worktree, old, new)


TheTrees = Annotated[Trees, Depends(_trees)]


@router.get("/change", response_model=wire.Change)
async def get_change(bench: Bench, actor: Actor, worktree: TheWorktree, span: TheSpan) -> Response:
    listing = await change.list_files(bench, actor, worktree, span)
    # Built and checked on the event loop, thousands of files would hold up every other request.
    body = await asyncio.to_thread(lambda: to_json(change_view(listing)))
    return Response(body, media_type="application/json")


@router.get("/patch", response_class=Response)
async def get_patch(
    bench: Bench, actor: Actor, worktree: TheWorktree, span: TheSpan, path: str | None = None
) -> Response:
    """What `git apply` takes. It has the files' own bytes, so it need not be UTF-8."""
    return await get_listed_patch((await change.compare(bench, actor, worktree, span)).trees, path)


@router.get("/change/{old}/{new}/patch", response_class=Response)
async def get_listed_patch(trees: TheTrees, path: str | None = None) -> Response:
    """Of a change as it was listed, or of one of its files."""
    return Response(await trees.patch(path), media_type=_BYTES, headers=_DOWNLOAD)


@router.get("/change/{old}/{new}/content", response_class=Response)
async def get_content(trees: TheTrees, path: str, side: Side = "new") -> Response:
    """Any file's bytes on one side. A PNG, JPEG, GIF or WebP has its type; all else is a download."""
    content = await trees.content(path, side)
    media_type = image_type(content)
    return Response(content, media_type=media_type or _BYTES, headers=_INERT if media_type else _DOWNLOAD)


@router.post("/parcel")
async def pack_change(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.ParcelRequest
) -> wire.Parcel:
    """Its commits and its files as they are now, for `roost pull`."""
    packed = await parcel.pack_change(bench, actor, worktree, body["have"], body.get("origin"))
    return {
        "commit": packed.commit,
        "uncommitted": packed.commit != packed.snapshot.head,
        "left_out": [f"{each.path} ({each.reason})" for each in packed.snapshot.left_out],
        "bundle": (await asyncio.to_thread(base64.b64encode, packed.bundle)).decode(),
    }


@router.get("/turns")
async def list_turns(
    bench: Bench, actor: Actor, worktree: TheWorktree, fresh: bool = True
) -> list[wire.TurnDetail]:
    """Oldest first."""
    found = await turns.list_turns(bench, actor, worktree, fresh=fresh)
    return [{**turn_view(turn), "files": list(files)} for turn, files in found]


@router.put("/look")
async def note_look(bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.Look) -> wire.Look:
    """The user has seen the change up to this checkpoint. Reading a change notes nothing by itself."""
    return {"checkpoint": (await seen.note_look(bench, actor, worktree, body["checkpoint"])).id}


@router.post("/viewed")
async def mark_viewed(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.ViewedRequest
) -> wire.Viewed:
    files = {as_unicode(file["path"]): _version(file) for file in body["files"]}
    viewed = body.get("viewed", True)
    return {"paths": await seen.mark_viewed(bench, actor, worktree, files, viewed=viewed), "viewed": viewed}


def _version(file: wire.ViewedFile) -> str | None:
    return as_unicode(version_of(file.get("new_mode"), file["new_id"])) if "new_id" in file else None
