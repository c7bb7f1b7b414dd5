"""All that the server has of a person's own machine: the dotfiles that they uploaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from roost.agents.harness import Output
from roost.model.errors import Refusal


@dataclass(frozen=True)
class UploadedHome:
    """An adapter's `Surroundings` that never touch the server's disk."""

    program: Sequence[str]
    environment: Mapping[str, str]
    files: Mapping[str, bytes]  # by their paths below its HOME
    folder: str = "/"

    async def read(self, path: str) -> str | None:
        content = self.files.get(path.removeprefix(f"{self.environment['HOME']}/"))
        return None if content is None else content.decode(errors="replace")

    async def run(self, argv: Sequence[str], *, stdin: str = "", until: str | None = None) -> Output:
        raise Refusal(f"{argv[0]} runs for you only in a workspace.", hint="Launch it there.")

    async def write(self, path: str, text: str) -> None:
        raise Refusal(f"{path} is on your own machine.", hint="Change it there, and upload it again.")
