"""The part of a scripted model that is the same for every API: the script, HTTP, and the requests."""

import contextlib
import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.models.steps import Hold, Say

OUT_OF_STEPS = Say("The script has no more steps.")
SIDE_ANSWER = Say("Scripted title")


@dataclass(frozen=True)
class Request:
    """One request for a step of the conversation, in the same terms for every API."""

    body: dict
    model: str
    effort: str | None
    tools: tuple[str, ...]
    user_texts: tuple[str, ...]

    @property
    def text(self):
        """Every string that the model was given."""
        return "\n".join(_strings(self.body))


@dataclass(frozen=True)
class Tokens:
    """No token is in two of the counts."""

    fresh: int
    cache_written: int
    cached: int
    output: int


class ScriptedModel:
    """Serves `api` on a port of `address`. Each request of the conversation takes the script's next step."""

    def __init__(self, api, address="127.0.0.1"):
        self.api = api
        self.requests = []
        self.authorizations = []  # that header of each of `requests`
        self.api_keys = []  # and its x-api-key
        self.reported = []  # the `Tokens` of each answer to one of `requests`
        self._steps = deque()
        self._holds = []
        self._changed = threading.Condition()
        self._http = ThreadingHTTPServer((address, 0), _Handler)
        self._http.model = self

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        for hold in self._holds:
            hold.release()
        self._http.shutdown()
        self._http.server_close()

    @property
    def url(self):
        return f"http://{self._http.server_address[0]}:{self._http.server_port}"

    def will(self, *steps):
        """Add steps to the end of the script."""
        with self._changed:
            self._steps.extend(steps)
            self._holds.extend(step for step in steps if isinstance(step, Hold))

    def wait_until_done(self, timeout=60):
        """Wait until the agent has asked for every step, and return its last request."""
        with self._changed:
            done = self._changed.wait_for(lambda: not self._steps, timeout)
            assert done, f"The agent never asked for {list(self._steps)}."
            return self.requests[-1]

    @property
    def usage(self):
        """What it has reported for the conversation, in roost's terms."""
        counts = {
            "input": sum(tokens.fresh + tokens.cache_written for tokens in self.reported),
            "cached": sum(tokens.cached for tokens in self.reported),
            "output": sum(tokens.output for tokens in self.reported),
        }
        return counts | {"tokens": sum(counts.values())}

    def tokens_for(self, step):
        """They differ from answer to answer, so that one missed can't make up for one counted twice."""
        if step is SIDE_ANSWER:
            return Tokens(0, 0, 0, 0)
        with self._changed:
            n = len(self.reported) + 1
            self.reported.append(Tokens(100 + n * n, 7 * n, 1000 + 31 * n, 10 + 3 * n))
            return self.reported[-1]

    def step_for(self, headers, body):
        if self.api.is_side_request(headers, body):
            return SIDE_ANSWER
        with self._changed:
            self.requests.append(self.api.request(body))
            self.authorizations.append(headers.get("Authorization"))
            self.api_keys.append(headers.get("x-api-key"))
            step = self._steps.popleft() if self._steps else OUT_OF_STEPS
            self._changed.notify_all()
        if isinstance(step, Hold):
            step.reached.set()
            step.released.wait()
            return step.step
        return step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if urlsplit(self.path).path != model.api.path:
            self.send_error(404)
            return
        body = json.loads(content)
        step = model.step_for(self.headers, body)
        if failure := model.api.failure(step):
            error = json.dumps(model.api.error(failure))
            self._reply(failure.status, "application/json", error, failure.headers)
        elif not body.get("stream"):
            self._reply(200, "application/json", json.dumps(model.api.unstreamed(step, body)), {})
        else:
            events = model.api.events(step, body, model.tokens_for(step))
            stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
            self._reply(200, "text/event-stream", stream, {})

    def _reply(self, status, content_type, text, headers):
        content = text.encode()
        # An agent that was interrupted or stopped during a `Hold` has hung up.
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(content)))
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        """Say nothing: the requests are kept instead."""


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
