"""Who needs the user, and answering them."""

from fastapi.responses import FileResponse

from roost.model.errors import Invalid, NotFound
from roost.model.intents import Answer
from roost.server.context import Actor, Bench, TheSession, View
from roost.server.routing import api_router
from roost.server.views.tasks import item_views
from roost.wire import inbox as wire
from roost.workbench.inbox import answer, listing
from roost.workbench.projects.find import project_ids
from roost.workbench.trust.sightings import glance

router = api_router("inbox")

_A_YEAR = 365 * 86_400


@router.get("/inbox")
async def list_inbox(
    bench: Bench, actor: Actor, view: View, project: str | None = None, hidden: bool = False
) -> list[wire.Item]:
    """Most urgent first. `hidden` adds what is dismissed or snoozed."""
    await glance(bench, project_ids(bench, actor, project))
    return item_views(view, listing.inbox(bench, actor, project, hidden_too=hidden))


@router.post("/inbox/put-aside")
async def put_aside(bench: Bench, actor: Actor, view: View, body: wire.PutAsideRequest) -> list[wire.Item]:
    if (seconds := body.get("seconds")) is not None and not 0 <= seconds <= _A_YEAR:
        raise Invalid("That is too long to snooze.", hint="Give at most a year, or dismiss it.")
    return item_views(
        view, await listing.put_aside(bench, actor, body["reference"], body.get("folder"), seconds=seconds)
    )


@router.post("/inbox/restore")
async def restore_items(
    bench: Bench, actor: Actor, view: View, body: wire.RestoreItemsRequest
) -> list[wire.Item]:
    return item_views(view, await listing.restore(bench, actor, body["reference"], body.get("folder")))


@router.post("/answer")
async def give_answer(bench: Bench, actor: Actor, view: View, body: wire.AnswerRequest) -> wire.Answered:
    given = Answer(body.get("decision"), body.get("text"))
    done = await answer.answer(
        bench, actor, body.get("reference"), body.get("folder"), given, body.get("environment")
    )
    return {"summary": done.summary, "session": view.session(done.session) if done.session else None}


@router.get("/sessions/{session_id}/images/{image_id}", response_class=FileResponse)
async def get_image(bench: Bench, session: TheSession, image_id: str) -> FileResponse:
    if not (image := bench.read.images.find(id=image_id, session_id=session.id)):
        raise NotFound(f"The session has no image {image_id}.", hint="Its reports list them.")
    path = bench.home.path("images", image.file_name)
    return FileResponse(path, media_type=image.media_type, headers={"X-Content-Type-Options": "nosniff"})
