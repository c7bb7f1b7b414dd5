"""A pod's steward, over the connection to it."""

from collections.abc import Callable, Sequence

from roost.holder.multiplex import Declined
from roost.model.errors import Unreachable
from roost.places.kubernetes.link import Link
from roost.places.place import Stream
from roost.places.steward_link import StewardLink


class PodSteward(StewardLink):
    def __init__(self, link: Link, argv: Sequence[str], largest_answer: Callable[[], int]) -> None:
        super().__init__(argv)
        self._link, self._largest_answer = link, largest_answer

    async def _start(self) -> "_Remote":
        try:
            return _Remote(await self._link.call("run", self._argv), self._largest_answer())
        except Declined as declined:
            raise Unreachable(f"The steward did not start. {declined}", hint="Try again.") from None


class _Remote:
    pid = None

    def __init__(self, stream: Stream, largest_answer: int) -> None:
        self.answers, self.requests = stream
        self.largest_answer = largest_answer

    def signal(self, number: int) -> None:
        """It leaves when its requests end, and the gateway sees to what it leaves behind."""
        self.requests.transport.abort()

    async def ending(self) -> str:
        return "was cut off"
