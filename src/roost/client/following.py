"""Following what goes on, across restarts of the server and breaks in the connection."""

from __future__ import annotations

import codecs
import json
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, cast

from roost.client.http import quoted
from roost.client.line import Away, Line
from roost.model.errors import Refusal

if TYPE_CHECKING:
    from roost.wire.server import Event
    from roost.wire.sessions import Process, SessionDetail, Until
    from roost.wire.transcripts import Part


class TimedOut(Refusal):
    code = "timed_out"


def follow_events(
    line: Line, after: int, session: str | None, deadline: float | None = None
) -> Generator[Event, None, None]:
    """Each event once, in order. Raises `TimeoutError` at `deadline`, a `time.monotonic`."""
    return _follow(line, "/events/stream", after, deadline, session=session)


def follow_transcript(line: Line, session: str, after: int) -> Generator[list[Part], None, None]:
    return _follow(line, f"/sessions/{quoted(session)}/transcript/stream", after, None)


def follow_slack_threads(line: Line, team: str) -> Generator[list[str], None, None]:
    return _follow(line, "/slack/threads/stream", 0, None, team=team)


def _follow(
    line: Line, path: str, after: int, deadline: float | None, **query: object
) -> Generator[Any, None, None]:
    """The data of server-sent events, going on from the last one's id when the connection breaks."""
    response = line.request("GET", path, after=after, **query)
    while True:
        with closing(response), suppress(ConnectionError):
            chunks, pending = response.chunks(), b""
            while True:
                if deadline is not None:
                    response.set_timeout(max(deadline - time.monotonic(), 0.001))
                if (chunk := next(chunks, None)) is None:
                    break
                *messages, pending = (pending + chunk).split(b"\n\n")
                for message in messages:
                    fields = dict(text.split(b": ", 1) for text in message.split(b"\n"))
                    after = int(fields[b"id"])
                    yield json.loads(fields[b"data"])
        response = line.again(path, deadline, after=after, **query)


def follow_status(line: Line, session: str) -> Iterator[None]:
    response = line.request("GET", f"/sessions/{quoted(session)}")
    key = response.json()["id"]
    yield
    for event in follow_events(line, int(response.headers["roost-event"]), key):
        if event["type"] in ("session.activity", "session.mode", "message.delivered", "message.unconfirmed"):
            yield


def follow_changes(line: Line, path: str, kinds: tuple[str, ...]) -> Iterator[Any]:
    """What is at `path`: now, and again after each event whose type starts with one of `kinds`."""
    response = line.request("GET", path)
    yield response.json()
    with closing(follow_events(line, int(response.headers["roost-event"]), None)) as events:
        for event in events:
            if event["type"].startswith(kinds):
                yield line.json("GET", path)


def read_logs(line: Line, session: str, *, follow: bool) -> Iterator[str]:
    path = f"/sessions/{quoted(session)}"
    # Ask for the screen: if it was the record that failed, and not the server, that says why.
    return read_text(line, f"{path}/logs", lambda: line.json("GET", f"{path}/screen"), follow=follow)


def read_text(line: Line, path: str, when_stuck: Callable[[], object], *, follow: bool) -> Iterator[str]:
    """It goes on over a server's restart. `when_stuck` is called when a connection brought nothing new."""
    given = 0  # bytes, which a new connection sends again
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    response = line.request("GET", path, follow=follow)
    while True:
        position, before = 0, given
        try:
            for chunk in response.chunks():
                position += len(chunk)
                if position > given:
                    yield decoder.decode(chunk[given - position :])
                    given = position
            return
        except ConnectionError:
            if given == before:
                with suppress(Away):
                    when_stuck()
        response = line.again(path, follow=follow)


def wait(line: Line, session: str, until: Until, timeout: float | None) -> SessionDetail:
    """A state that comes and goes again counts too."""
    deadline = None if timeout is None else time.monotonic() + timeout
    response = line.request("GET", f"/sessions/{quoted(session)}")
    now: SessionDetail = response.json()
    key, activity, stage = now["id"], now["activity"], now["stage"]
    if until in (activity, stage):
        return now
    try:
        with closing(follow_events(line, int(response.headers["roost-event"]), key, deadline)) as events:
            while (
                until not in (activity, stage)
                and activity != "ended"
                and (until, stage) != ("finished", "done")
            ):
                event = next(events)
                if event["type"] == "session.activity":
                    activity = event["data"]["activity"]
                elif event["type"] == "session.stage":
                    stage = event["data"]["stage"]
    except TimeoutError:
        raise TimedOut(
            f"The session {key} is still {activity} after {timeout:g} s.",
            hint=f"See what it does with `roost screen {key}`, or give a longer --timeout.",
        ) from None
    if until not in (activity, stage):
        raise Refusal(
            f"The session {key} {'has ended' if activity == 'ended' else 'is done'}, so it won't be {until}.",
            hint=f"See how with `roost show {key}`; `roost resume {key}` continues it.",
        )
    return cast("SessionDetail", line.json("GET", f"/sessions/{key}"))


def wait_for_process(line: Line, key: str, timeout: float | None) -> Process:
    deadline = None if timeout is None else time.monotonic() + timeout
    response = line.request("GET", f"/processes/{quoted(key)}")
    process: Process = response.json()
    if process["ended"]:
        return process
    try:
        with closing(follow_events(line, int(response.headers["roost-event"]), None, deadline)) as events:
            next(e for e in events if e["type"] == "process.ended" and e["data"]["process"] == key)
    except TimeoutError:
        raise TimedOut(f"The process {key} still runs after {timeout:g} seconds.", "Wait longer.") from None
    return cast("Process", line.json("GET", f"/processes/{key}"))
