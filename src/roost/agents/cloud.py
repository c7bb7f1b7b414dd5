"""The seam between roost and a harness's cloud. Like a harness's adapter, it does no I/O of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from roost.agents.harness import Surroundings
from roost.agents.probes import no_answer
from roost.model.cloud import CloudState
from roost.model.options import Options
from roost.model.setting_types import Setting, Settings


@dataclass(frozen=True)
class Launcher:
    """The command that starts a session there, when it is run in a checkout."""

    before_branch: tuple[str, ...]
    before_prompt: tuple[str, ...]
    environment: Mapping[str, str]
    branch_flag: str | None = None  # without one, the cloud goes by the checkout and the prompt
    terminal: bool = False
    notices: tuple[str, ...] = ()

    def argv(self, from_branch: str, prompt: str) -> tuple[str, ...]:
        branch = (self.branch_flag, from_branch) if self.branch_flag else ()
        return (*self.before_branch, *branch, *self.before_prompt, prompt)


@dataclass(frozen=True)
class Receipt:
    id: str
    url: str


class Cloud(Protocol):
    @property
    def settings(self) -> Sequence[Setting[str]]: ...

    async def launcher(self, around: Surroundings, options: Options, settings: Settings) -> Launcher:
        """Raises a `Refusal` if the installed version can't, or a setting is missing."""

    def receipt(self, printed: str) -> Receipt | None:
        """From the whole lines that the launcher has printed so far."""

    def obstacle(self, printed: str) -> str | None:
        """What to do about a question that the launcher has stopped at, if it has."""

    async def state(self, around: Surroundings, work_id: str, printed: str) -> CloudState | None:
        """None if the cloud doesn't tell. Raises a `Refusal` if asking fails."""


async def help_of(title: str, around: Surroundings, program: Sequence[str]) -> str:
    output = await around.run([*program, "--help"])
    if output.status != 0:
        raise no_answer(title, "show its --help", output)
    return output.stdout
