"""A forge's JSON API: within its rate limit, and with the credentials going to no other address."""

import asyncio
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from roost.model.errors import Denied, NotFound, Refusal, Unreachable
from roost.model.text import one_line

if TYPE_CHECKING:
    import httpx

_MOST_PAGES = 100
_MOST_TRIES = 4  # of one request, through redirects and short waits
_MOST_KEPT = 2000
_USUAL_WAIT = 60  # seconds; GitHub asks for that when it names no time
_LONGEST_WAIT = 3600  # its limits are hourly, so a later time comes from a wrong clock


@dataclass
class Allowance:
    """What outlasts a connection, for one account on one forge."""

    resumes_at: float = 0
    answers: dict[str, "httpx.Response"] = field(default_factory=dict)  # by URL, those with an ETag


@dataclass(frozen=True)
class Api:
    client: "httpx.AsyncClient"  # has the address and the credentials, and follows no redirect
    allowance: Allowance
    patience: float  # seconds for which a rate limit is sat out
    sign_in: str  # how to give roost a token

    async def get(self, path: str, **query: str | int) -> Any:
        return (await self._ask("GET", path, query)).json()

    async def send(self, method: str, path: str, body: Mapping[str, object]) -> Any:
        return (await self._ask(method, path, {}, body)).json()

    async def pages(self, path: str, within: str | None = None, **query: str | int) -> list[Any]:
        """A whole list, or the one under the key `within`. It counts pages: a link could lead anywhere."""
        found: list[Any] = []
        for number in range(1, _MOST_PAGES + 1):
            answer = await self._ask("GET", path, {**query, "page": number})
            page = (answer.json()[within] if within else answer.json()) or []
            found += page
            # A full last page keeps its ETag when another comes after it.
            is_full = len(page) == query.get("per_page")
            is_short = len(found) < int(answer.headers.get("x-total-count", 0))
            if not page or not (is_full or is_short or "next" in answer.links):
                break
        return found

    async def _ask(
        self, method: str, path: str, query: Mapping[str, str | int], body: object = None
    ) -> "httpx.Response":
        url = self.client.build_request(method, path, params=query).url
        for _ in range(_MOST_TRIES):
            await self._wait_for_allowance()
            answer = await self._once(method, url, body)
            if moved := answer.next_request:
                if (moved.url.scheme, moved.url.netloc) != (url.scheme, url.netloc):
                    raise Refusal(
                        f"{self._host} points to {moved.url.host}, and roost sends no token there.",
                        hint="If the repository has moved, run `git remote set-url`; or set forge.api.",
                    )
                url = moved.url
            elif not _is_limited(answer):
                break
        if not answer.is_success:
            raise self._refusal(answer)
        return answer

    async def _once(self, method: str, url: "httpx.URL", body: object) -> "httpx.Response":
        import httpx

        answers = self.allowance.answers
        kept = answers.get(str(url)) if method == "GET" else None
        try:
            async with asyncio.timeout(self.patience):
                unless_same = {"If-None-Match": kept.headers["etag"]} if kept else {}
                answer = await self.client.request(method, url, json=body, headers=unless_same)
        except (httpx.HTTPError, TimeoutError) as error:
            cause = one_line(str(error)).rstrip(".") or "it did not answer in time"
            raise Unreachable(
                f"Can't reach {self._host}: {cause}.", hint="Check your connection, then try again."
            ) from None
        self._note_limit(answer)
        if kept and answer.status_code == 304:
            return kept
        if method == "GET" and answer.is_success and "etag" in answer.headers:
            answers[str(url)] = answer
            if len(answers) > _MOST_KEPT:
                del answers[next(iter(answers))]
        return answer

    async def _wait_for_allowance(self) -> None:
        if (wait := self.allowance.resumes_at - time.time()) > self.patience:
            raise self._limit_reached()
        await asyncio.sleep(max(wait, 0))

    def _note_limit(self, answer: "httpx.Response") -> None:
        headers, now = answer.headers, time.time()
        is_used_up = "0" in (headers.get("x-ratelimit-remaining"), headers.get("ratelimit-remaining"))
        reset = _number(headers.get("x-ratelimit-reset") or headers.get("ratelimit-reset"))
        named = _moment(headers.get("retry-after"), now) or (reset if is_used_up else None)
        if _is_limited(answer) or (is_used_up and named):
            self.allowance.resumes_at = min(named or now + _USUAL_WAIT, now + _LONGEST_WAIT)

    def _limit_reached(self) -> Refusal:
        minutes = max(math.ceil((self.allowance.resumes_at - time.time()) / 60), 1)
        return Refusal(f"The rate limit of {self._host} is used up.", hint=f"Try again in {minutes} min.")

    def _refusal(self, answer: "httpx.Response") -> Refusal:
        if _is_limited(answer):
            return self._limit_reached()
        said = f"{self._host} answered {answer.status_code}: {_complaint(answer)}."
        if answer.status_code in (401, 403):
            return Denied(said, hint=f"It takes a token that may use this repository. {self.sign_in}")
        if answer.status_code == 404:
            return NotFound(said, hint=f"A private repository takes a token that may see it. {self.sign_in}")
        if answer.is_server_error:
            return Unreachable(said, hint="Try again in a while.")
        return Refusal(said, hint="See to that, then try again.")

    @property
    def _host(self) -> str:
        return self.client.base_url.netloc.decode()


def _is_limited(answer: "httpx.Response") -> bool:
    if answer.status_code != 403:
        return answer.status_code == 429
    is_used_up = answer.headers.get("x-ratelimit-remaining") == "0"
    return is_used_up or "retry-after" in answer.headers or "rate limit" in answer.text.lower()


def _complaint(answer: "httpx.Response") -> str:
    def sentences(value: object) -> list[str]:
        if isinstance(value, dict):
            named = [value[key] for key in ("message", "error", "errors") if value.get(key)]
            return sentences(named or [f"{key} {' '.join(sentences(each))}" for key, each in value.items()])
        if isinstance(value, list):
            return [sentence for each in value for sentence in sentences(each)]
        return [str(value).rstrip(". ")]

    try:
        said = "; ".join(sentences(answer.json()))
    except ValueError:
        said = ""
    token = answer.request.headers.get("authorization", "").partition(" ")[2]
    return one_line(said.replace(token, "…") if token else said)[:400] or answer.reason_phrase


def _moment(retry_after: str | None, now: float) -> float | None:
    """The header holds seconds, or a date."""
    if (seconds := _number(retry_after)) is not None:
        return now + seconds
    try:
        return parsedate_to_datetime(retry_after or "").timestamp()
    except ValueError:
        return None


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() else None
