"""Answers a harness adapter's questions through a steward."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from roost.agents.harness import Harness, Output
from roost.agents.registry import command_setting
from roost.model.errors import NotFound
from roost.model.masking import NO_MASK, Mask
from roost.model.setting_types import Settings, split_command
from roost.model.settings import PROBE_TIMEOUT
from roost.places.steward_link import StewardLink


class NotInstalled(NotFound):
    """A harness's program is not there."""


@dataclass(frozen=True)
class StewardSurroundings:
    steward: StewardLink
    program: Sequence[str]
    environment: Mapping[str, str]
    folder: str
    timeout: float
    mask: Mask = NO_MASK

    async def run(self, argv: Sequence[str], *, stdin: str = "", until: str | None = None) -> Output:
        status, printed, complaints = await self.steward.run(
            argv,
            folder=self.folder,
            environment=self.environment,
            stdin=stdin,
            until=until,
            timeout=self.timeout,
        )
        return Output(status, printed, self.mask.text(complaints))  # a refusal or a notice may quote them

    async def read(self, path: str) -> str | None:
        return await self.steward.read(path)

    async def write(self, path: str, text: str) -> None:
        await self.steward.write_new(path, text.encode(errors="replace"))


async def surroundings_for(
    harness: Harness,
    steward: StewardLink,
    settings: Settings,
    folder: str,
    environment: Mapping[str, str],
    mask: Mask = NO_MASK,
) -> StewardSurroundings:
    """Refuses if the harness isn't installed."""
    setting = command_setting(harness)
    if not settings[setting]:
        raise NotFound(
            f"There is no longer a command for {harness.facts.title}.",
            hint=f"Run `roost config set {setting.key} COMMAND`.",
        )
    program, *arguments = _command(settings[setting], environment)
    found = await steward.which(program, folder=folder, environment=environment)
    if not found:
        # With the arguments that it needs, such as the one that makes it speak ACP.
        example = shlex.quote(" ".join(["PATH", *harness.facts.program[1:]]))
        raise NotInstalled(
            f"{harness.facts.title} is not installed: there is no program {program} to run.",
            hint=f"{harness.facts.install_hint} Or run `roost config set {setting.key} {example}`.",
        )
    return StewardSurroundings(
        steward, [found, *arguments], environment, folder, settings[PROBE_TIMEOUT], mask
    )


def surroundings_outside(
    harness: Harness, steward: StewardLink, settings: Settings, environment: Mapping[str, str]
) -> StewardSurroundings:
    """In no project. The harness may be installed only where it will run, and then `run` refuses."""
    program = command_outside(harness, settings, environment)
    return StewardSurroundings(steward, program, environment, "/", settings[PROBE_TIMEOUT])


def command_outside(harness: Harness, settings: Settings, environment: Mapping[str, str]) -> list[str]:
    return _command(settings[command_setting(harness)] or harness.facts.name, environment)


def _command(text: str, environment: Mapping[str, str]) -> list[str]:
    program, *arguments = split_command(text)
    return [environment.get("HOME", "~") + program[1:] if program.startswith("~/") else program, *arguments]
