"""Starting a sandbox that belongs to no worktree, to see whether one can be."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import roost
from roost.home import Home
from roost.model.setting_types import Settings
from roost.model.workspace_settings import SANDBOX_IMAGE, SANDBOX_START
from roost.places.sandbox.fence import RUNTIME, Mount
from roost.places.sandbox.fences import Fences
from roost.places.sandbox.premises import Premises


async def require_possible(home: Home, settings: Settings, callers: Mapping[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        premises = Premises(folder, os.path.join(folder, "none"))
        premises.note(image=settings[SANDBOX_IMAGE], callers={"PATH": callers.get("PATH", os.defpath)})
        mounts = [*premises.mounts(scratch=False), Mount(str(Path(roost.__file__).parents[1]), RUNTIME)]
        await Fences(home, premises, lambda: settings).require_working(
            mounts, callers, settings[SANDBOX_START]
        )
