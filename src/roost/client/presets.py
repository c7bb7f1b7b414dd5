"""The client's methods for presets. A project's come in when it is named, or lies around `folder`."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire import presets as wire
    from roost.wire.launches import Started


class Where(TypedDict, total=False):
    project: str | None
    folder: str | None


class Presets(Calls):
    def presets(self, **where: Unpack[Where]) -> list[wire.Preset]:
        return cast("list[wire.Preset]", self._json("GET", "/presets", **where))

    def preset(self, name: str, **where: Unpack[Where]) -> wire.Preset:
        return cast("wire.Preset", self._json("GET", _path(name), **where))

    def make_preset(self, name: str, copy_of: str | None = None, **where: Unpack[Where]) -> wire.Preset:
        self._line.require_local(
            "Its files would be on the server's machine", "Commit it to a project's .roost/presets, and push."
        )
        return cast(
            "wire.Preset", self._json("POST", "/presets", {"name": name, "copy_of": copy_of}, **where)
        )

    def arrange_preset(
        self, name: str, how: wire.PresetArrangement, **where: Unpack[Where]
    ) -> list[wire.Preset]:
        return cast("list[wire.Preset]", self._json("PATCH", _path(name), how, **where))

    def remove_preset(self, name: str, **where: Unpack[Where]) -> wire.RemovedPreset:
        return cast("wire.RemovedPreset", self._json("DELETE", _path(name), **where))

    def restore_preset(self, name: str) -> wire.Preset:
        return cast("wire.Preset", self._json("POST", f"{_path(name)}/restore"))

    def preview_preset(self, preset: str, /, **request: Unpack[wire.PresetRequest]) -> wire.PresetPreview:
        return cast("wire.PresetPreview", self._json("POST", f"{_path(preset)}/preview", request))

    def start_preset(self, preset: str, /, **request: Unpack[wire.PresetRequest]) -> Started:
        return cast("Started", self._line.launch(f"{_path(preset)}/start", request))

    def preset_sources(self) -> list[wire.PresetSource]:
        return cast("list[wire.PresetSource]", self._json("GET", "/preset-sources"))

    def add_preset_source(self, **request: Unpack[wire.PresetSourceRequest]) -> wire.PresetSource:
        return cast("wire.PresetSource", self._json("POST", "/preset-sources", with_environment(request)))

    def refresh_preset_source(self, name: str) -> wire.PresetSource:
        path = f"/preset-sources/{quoted(name)}/refresh"
        return cast("wire.PresetSource", self._json("POST", path, with_environment({})))

    def remove_preset_source(self, name: str) -> wire.RemovedPreset:
        return cast("wire.RemovedPreset", self._json("DELETE", f"/preset-sources/{quoted(name)}"))


def _path(name: str) -> str:
    return f"/presets/{quoted(name)}"
