"""The models that each harness offers."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from roost.agents.harness import Harness, Model
from roost.agents.registry import REAL_HARNESSES, harness_named
from roost.model.errors import Refusal
from roost.model.records import User
from roost.workbench.access import authorize, owns_the_machine
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.surroundings import surroundings_for


@dataclass(frozen=True)
class Offer:
    harness: str
    models: list[Model]
    problem: Refusal | None = None


async def list_models(
    bench: Workbench, actor: User, name: str | None, folder: str, environment: Mapping[str, str]
) -> list[Offer]:
    """A harness that can't answer is listed with the reason, unless it alone was asked."""
    authorize(actor, "see", None)
    settings, steward = bench.settings.checked(), bench.host.steward

    async def ask(harness: Harness) -> Offer:
        if not owns_the_machine(actor):
            unknown = (
                f"{harness.facts.title} runs for you only in a workspace, so roost can't ask for its models."
            )
            return Offer(harness.facts.name, [], Refusal(unknown, hint="Name one by its id, with --model."))
        try:
            around = await surroundings_for(
                harness, steward, settings, folder, environment, bench.masks.of_all
            )
            return Offer(harness.facts.name, await harness.models(around))
        except Refusal as refusal:
            if name:
                raise
            return Offer(harness.facts.name, [], refusal)

    # An ACP agent tells its models only in a conversation, so none is started unasked.
    harnesses = [harness_named(name, settings)] if name else list(REAL_HARNESSES.values())
    return await asyncio.gather(*map(ask, harnesses))
