"""The line to a server on another machine. It starts none, and sends nothing that is only true here."""

import math
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from roost.client.clones import Clone
from roost.client.http import NotTaken, Response, exchange, with_query
from roost.client.line import API, Away, Line, pauses
from roost.client.logins import Login
from roost.client.network import away, dial_server, longest_silence, seconds_from
from roost.home import Home
from roost.model.errors import Invalid, Refusal, Unauthorized
from roost.model.remotes import remote_key

_ATTEMPTS = 2
_GATEWAY_FAILURES = (502, 503, 504)
_LEAVE_THE_BASE_ASIDE = ("worktree", "branch", "pr", "base")


class RemoteLine(Line):
    def __init__(self, home: Home, login: Login, *, starts_server: bool = True, patience: float = 60) -> None:
        """`starts_server` only says, as for a local one, that an answer may take as long as it takes."""
        super().__init__(home, starts_server=starts_server, patience=patience)
        self.login = login
        self.remote = login.url
        self.host = urlsplit(login.url).netloc
        # Behind a proxy, only Origin tells the server the address that its links must have.
        self.credentials = {"Origin": login.url, "Authorization": f"Bearer {login.token}".strip()}

    def json(self, method: str, path: str, body: object | None = None, /, **query: object) -> Any:
        try:
            return super().json(method, path, body, **query)
        except ValueError:
            raise self._not_roost("no JSON") from None

    def request(self, method: str, path: str, body: object | None = None, /, **query: object) -> Response:
        target = with_query(API + path, self._from_afar(path, query))
        body = self._from_afar(path, body) if isinstance(body, Mapping) else body
        headers = {"Host": self.host, **self.credentials, **self._steps_header(method)}
        for _ in range(_ATTEMPTS):
            try:
                response = exchange(self.connect(), method, target, headers, body)
                if response.status < 300:
                    return response
                raise self._refusal_in(response, method)
            except NotTaken:
                if body is None and method != "GET":  # its head was all of it, so it may have been acted on
                    break
            except ConnectionError:
                break
            except TimeoutError:
                raise self.silent() from None
            except (ValueError, IndexError):
                raise self._not_roost("no HTTP") from None
        raise self._cut_off()

    def again(self, path: str, deadline: float | None = None, /, **query: object) -> Response:
        last_try = min(time.monotonic() + self.patience_to_reconnect(), deadline or math.inf)
        waits = pauses()
        while True:
            try:
                return self.request("GET", path, **query)
            except Away:
                if time.monotonic() >= last_try:
                    raise
            time.sleep(next(waits))

    def patience_to_reconnect(self) -> float:
        return seconds_from("ROOST_RECONNECT_SECONDS", 300)

    def launch(self, path: str, request: Mapping[str, object]) -> Any:
        folder = request.get("folder")
        clone = Clone.around(folder) if isinstance(folder, str) else None
        origin = clone and clone.origin()
        if folder and not (
            origin or request.get("project") or request.get("task") or path.startswith("/tasks/")
        ):
            raise Invalid(
                f"This folder has no origin that {self.remote} could fetch its code from.",
                hint="Push it somewhere and add that as `origin`, or name a project with --project.",
            )
        started = self.json("POST", path, request)
        if clone and origin and not any(map(request.get, _LEAVE_THE_BASE_ASIDE)):
            project = request.get("project") or started.get("session", {}).get("project")
            with suppress(Refusal):  # it has started, and must not seem to have failed
                if (left := clone.left_behind()) and (not project or self._is_of(project, origin)):
                    started["notices"] += left
        return started

    def require_local(self, what: str, remedy: str) -> None:
        raise Refusal(f"{what}, and you are logged in to {self.remote}.", remedy)

    def connect(self) -> socket.socket:
        connection = dial_server(self.login, min(longest_silence(), self.patience))
        connection.settimeout(None if self.starts_server else self.patience)
        return connection

    def without_starting(self) -> "RemoteLine":
        return RemoteLine(self.home, self.login, starts_server=False, patience=self.patience)

    def silent(self) -> Away:
        return away(self.login, f"{self.remote} has not answered for {self.patience:g} seconds.")

    def _cut_off(self) -> Away:
        return Away(
            f"The connection to {self.remote} broke before the answer came.",
            hint="See what was done with `roost sessions`, then try again.",
        )

    def _from_afar(self, path: str, fields: Mapping[str, object]) -> dict[str, object]:
        """Without the environment, and with a checkout's remote in place of the user's folder."""
        if fields.get("here"):
            self.require_local(
                "--here works in a folder of this machine", "Leave it out, or use `roost --local`."
            )
        if (way := fields.get("open")) in ("window", "app"):
            self.require_local(f"The {way} would open on the server's machine", "Give --open roost.")
        for name in ("branch", "ssh_key"):
            if isinstance(named := fields.get(name), str) and named.startswith("/"):
                self.require_local(
                    f"{named} is on this machine",
                    f"Give a name that the server knows, or leave out --{name.replace('_', '-')}.",
                )
        is_a_task = path.startswith("/tasks") and not path.endswith(
            "/sessions"
        )  # its `folder` is the server's
        sent = {name: value for name, value in fields.items() if name != "environment"}
        for name in ("from_folder",) if is_a_task else ("from_folder", "folder"):
            if isinstance(folder := sent.get(name), str):
                far = (clone := Clone.around(folder)) and path != "/models" and clone.from_afar()
                sent[name] = str(far) if far else None
        return sent

    def _is_of(self, project: object, origin: str) -> bool:
        return any(
            each["name"].casefold() == str(project).casefold()
            and remote_key(each["origin"] or "") == remote_key(origin)
            for each in self.json("GET", "/projects")
        )

    def _refusal_in(self, response: Response, method: str) -> Refusal:
        """A proxy has answers of its own. No redirect is followed, since the token would go along."""
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            if not isinstance(refusal := Refusal.from_json(response.json()), Unauthorized):
                return refusal
            if not self.login.token:
                return Refusal(f"{self.remote} takes no logins.", hint="Upgrade roost on that server.")
            return Unauthorized(
                f"Your login to {self.remote} has been revoked, or has lapsed.",
                hint=f"Run `roost login {self.remote}`, or `roost logout` to work on this machine.",
            )
        if response.status in _GATEWAY_FAILURES:
            failure = away(
                self.login, f"The proxy at {self.remote} gets no answer from roost ({response.status})."
            )
            return failure if method == "GET" else Away(failure.message, self._cut_off().hint)
        if response.status == 413:
            return Refusal(
                f"That is too large for the proxy at {self.remote}.", hint="Send less, or raise its limit."
            )
        return self._not_roost(f"the status {response.status}")

    def _not_roost(self, answer: str) -> Refusal:
        return Refusal(
            f"{self.remote} does not answer as roost does: it gave {answer}.",
            hint="Check the address, and whether it starts with https.",
        )
