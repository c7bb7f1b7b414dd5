"""What helps in writing a message: standard phrases, earlier messages, and files to mention."""

from typing import Annotated

from fastapi import Query

from roost.model.phrases import Phrase
from roost.model.times import moment
from roost.server.context import Actor, Bench, TheSession, TheWorktree
from roost.server.routing import api_router
from roost.wire import composing as wire
from roost.workbench.messages import phrases
from roost.workbench.messages.history import recent_messages
from roost.workbench.worktrees import paths

router = api_router("composing")

Limit = Annotated[int, Query(ge=1, le=200)]
Sought = Annotated[str, Query(max_length=1000)]


@router.get("/phrases")
async def list_phrases(bench: Bench, actor: Actor) -> list[wire.Phrase]:
    return list(map(_view, phrases.list_phrases(bench, actor)))


@router.post("/phrases", status_code=201)
async def add_phrase(bench: Bench, actor: Actor, body: wire.PhraseRequest) -> wire.Phrase:
    return _view(await phrases.add_phrase(bench, actor, body["name"], body["text"]))


@router.put("/phrases/{phrase_id}")
async def edit_phrase(bench: Bench, actor: Actor, phrase_id: str, body: wire.PhraseRequest) -> wire.Phrase:
    return _view(await phrases.edit_phrase(bench, actor, phrase_id, body["name"], body["text"]))


@router.delete("/phrases/{phrase_id}")
async def remove_phrase(bench: Bench, actor: Actor, phrase_id: str) -> wire.Phrase:
    """Returns it as it was."""
    return _view(await phrases.remove_phrase(bench, actor, phrase_id))


@router.get("/sessions/{session_id}/history")
async def list_earlier_messages(
    bench: Bench, actor: Actor, session: TheSession, text: Sought = "", limit: Limit = 50
) -> list[wire.EarlierMessage]:
    """The user's, that hold `text`. The latest first, and this session's before the others'."""
    return [
        {
            "text": said.text,
            "at": moment(said.at),
            "session": said.session.id,
            "number": said.session.number,
            "title": said.session.title,
        }
        for said in recent_messages(bench, actor, session, text, limit)
    ]


@router.get("/worktrees/{worktree_id}/paths")
async def find_paths(
    bench: Bench, actor: Actor, worktree: TheWorktree, text: Sought = "", limit: Limit = 30
) -> list[str]:
    """Of the files whose paths have the letters of `text` in order. The best match first."""
    return await paths.find_paths(bench, actor, worktree, text, limit)


def _view(phrase: Phrase) -> wire.Phrase:
    return {"id": phrase.id, "name": phrase.name, "text": phrase.text}
