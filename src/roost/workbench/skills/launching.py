"""The skills that one launch gets."""

import asyncio

from roost.model.errors import Refusal
from roost.model.records import Project
from roost.model.skills import Skill
from roost.model.steps import LaunchStep
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.skills.finding import roosts_skills
from roost.workbench.steps import report

_MOST_BYTES = 32 << 20  # each launch has its own copy


async def skills_to_bring(
    bench: Workbench, user_id: str, project: Project, notices: list[str]
) -> list[Skill]:
    """A broken one is left out, with a notice."""
    if skills := await asyncio.to_thread(_read, bench, user_id, project, notices):
        report(LaunchStep("Skills", listed((each.heading.name for each in skills), 4), "done"))
    return skills


def _read(bench: Workbench, user_id: str, project: Project, notices: list[str]) -> list[Skill]:
    skills, room = [], _MOST_BYTES
    for found in roosts_skills(bench, user_id, project):
        if found.is_overridden:
            continue
        try:
            if found.problem:
                raise found.problem
            skill = found.read()
            if (size := sum(map(len, skill.files.values()))) > room:
                raise Refusal(f"With it, the skills are over {_MOST_BYTES >> 20} MB.", hint="Remove some.")
        except Refusal as problem:
            notices.append(f"The skill {found.heading.name} is left out. {problem}")
        else:
            skills.append(skill)
            room -= size
    return skills
