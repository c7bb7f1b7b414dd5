"""The client's methods for skills."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.http import quoted
from roost.client.line import Calls

if TYPE_CHECKING:
    from roost.wire.skills import MovedSkill, Skill


class Skills(Calls):
    def skills(self, project: str | None = None, *, folder: str | None = None) -> list[Skill]:
        """With those of the project that is named, or else of the one around `folder`."""
        return cast("list[Skill]", self._json("GET", "/skills", project=project, folder=folder))

    def add_skill(self, path: str) -> MovedSkill:
        self._line.require_local(
            f"{path} is on this machine", "Commit it to a project's .roost/skills, and push."
        )
        return cast("MovedSkill", self._json("POST", "/skills", {"path": path}))

    def remove_skill(self, name: str) -> MovedSkill:
        """`add_skill` with the path that this returns brings it back."""
        return cast("MovedSkill", self._json("DELETE", f"/skills/{quoted(name)}"))
