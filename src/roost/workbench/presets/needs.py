"""What a preset needs, and whether that is met."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from roost.model.errors import NotFound, Refusal
from roost.model.presets.records import Preset, Value
from roost.model.records import User
from roost.workbench.bench import Workbench
from roost.workbench.skills.finding import roosts_skills
from roost.workbench.worktrees.origin import Origin

_READONLY, _GIT = "Readonly", "A git repository"


@dataclass(frozen=True)
class Need:
    words: str
    problem: Refusal | None = None


def needs_in_words(preset: Preset) -> list[str]:
    """Before there is a project to judge them in."""
    vaults = (field for field in preset.fields if field.type == "vault" and field.required)
    return [
        *[_READONLY] * _is_readonly(preset),
        *[_GIT] * _needs_git(preset),
        *dict.fromkeys("A vault to edit" if field.editable else "A vault to read" for field in vaults),
        *(f"The skill {name}" for name in preset.needs.skills),
    ]


async def needs_of(
    bench: Workbench, actor: User, preset: Preset, values: Mapping[str, Value], origin: Origin, *, edits: bool
) -> list[Need]:
    needs, project = [], origin.project
    if _is_readonly(preset):
        refusal = Refusal(f"{preset.title} runs in Readonly.", hint="Leave out --edit.")
        needs.append(Need(_READONLY, refusal if edits else None))
    if _needs_git(preset):
        refusal = Refusal(f"{project.name} is no git repository.", hint="Run `git init` there, and commit.")
        needs.append(Need(_GIT, None if origin.repository else refusal))
    for field in preset.fields:
        if field.type == "vault" and (name := values[field.name]):
            needs.append(Need(f"It may {'edit' if field.editable else 'read'} the vault {name}"))
    if preset.needs.skills:
        skills = await asyncio.to_thread(roosts_skills, bench, actor.id, project)
        at_hand = {each.heading.name for each in skills if each.counts}
        for name in preset.needs.skills:
            hint = "Add it to your skills, or to the project's .roost/skills."
            refusal = NotFound(f"{preset.title} needs the skill {name}, which isn't there.", hint)
            needs.append(Need(f"The skill {name}", None if name in at_hand else refusal))
    return needs


def _is_readonly(preset: Preset) -> bool:
    return preset.needs.readonly or preset.starts == "review"


def _needs_git(preset: Preset) -> bool:
    return preset.needs.git or preset.starts != "session"
