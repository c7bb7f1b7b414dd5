"""What is settled with a harness before anything is made for it."""

import asyncio
from dataclasses import replace

from roost.agents.harness import Harness, Model, Surroundings
from roost.model.errors import Refusal
from roost.model.options import EFFORTS, Options


async def preflight(
    harness: Harness,
    around: Surroundings,
    options: Options,
    notices: list[str],
    if_signed_out: Refusal | None,
) -> Options:
    """Returns the options with an effort that the model has."""
    _, models = await asyncio.gather(
        require_sign_in(harness, around, options, if_signed_out), _models_if_needed(harness, around, options)
    )
    return _with_supported_effort(options, models, notices)


async def require_sign_in(
    harness: Harness, around: Surroundings, options: Options, if_signed_out: Refusal | None
) -> None:
    if if_signed_out and (await harness.sign_in(around, options)).signed_in is False:
        raise if_signed_out


async def _models_if_needed(harness: Harness, around: Surroundings, options: Options) -> list[Model]:
    try:
        return await harness.models(around) if options.effort and harness.facts.lists_efforts else []
    except Refusal:
        return []  # then the harness judges the effort itself


def _with_supported_effort(options: Options, models: list[Model], notices: list[str]) -> Options:
    def is_meant(model: Model) -> bool:
        return options.model in (model.id, *model.aliases) if options.model else model.default

    model = next(filter(is_meant, models), None)
    if not model or options.effort in model.efforts:
        return options
    top = next((effort for effort in reversed(EFFORTS) if effort in model.efforts), None)
    if top:
        notices.append(f"{model.name} has no effort {options.effort}; using {top}.")
    else:
        notices.append(f"{model.name} has no choice of effort, so --effort {options.effort} is ignored.")
    return replace(options, effort=top)
