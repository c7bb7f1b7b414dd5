"""Transcripts as the API shows them."""

from collections.abc import Iterable
from typing import assert_never

from roost.model.times import moment
from roost.model.transcript import Ask, Notice, Passage, Picture, Plan, Summary, ToolCall, Words
from roost.server.views.reports import step_views
from roost.wire import transcripts as wire


def picture_views(session_id: str, pictures: Iterable[Picture]) -> list[wire.Picture]:
    return [
        {"url": f"/api/v1/sessions/{session_id}/pictures/{each.file_name}", "media_type": each.media_type}
        for each in pictures
    ]


def part_view(passage: Passage) -> wire.Part:
    place = wire.Place(
        number=passage.number,
        revision=passage.revision,
        at=moment(passage.at),
        position=passage.at,
        harness=passage.harness,
    )
    match part := passage.part:
        case Words(_, _, kind, text, pictures, streaming):
            images = picture_views(passage.session_id, pictures)
            return wire.Words(**place, kind=kind, text=text, images=images, streaming=streaming)
        case ToolCall():
            return wire.ToolCall(
                **place,
                kind="tool",
                name=part.name,
                action=part.action,
                subject=part.subject,
                input=dict(part.input),
                output=part.output,
                state=part.state,
                diff=part.diff,
                images=picture_views(passage.session_id, part.pictures),
            )
        case Plan():
            return wire.Plan(**place, kind="plan", steps=step_views(part.steps))
        case Notice():
            return wire.Notice(**place, kind="notice", text=part.text)
        case Ask(item, _, asks, text, choices, state, answer):
            return wire.Ask(
                **place, kind=asks, item=item, text=text, choices=list(choices), state=state, answer=answer
            )
        case Summary(_, _, outcome, seconds, turns, tokens, cost):
            return wire.Summary(
                **place,
                kind="summary",
                outcome=outcome,
                seconds=round(seconds, 3),
                turns=turns,
                tokens=tokens,
                cost=cost,
            )
        case _:
            assert_never(part)
