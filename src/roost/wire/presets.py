"""Presets, and the git repositories that some come from."""

from typing import NotRequired

from typing_extensions import TypedDict

from roost.model.opening import Way
from roost.model.presets.records import FieldType, Icon, Origin, Starts
from roost.wire.launches import LaunchRequest
from roost.wire.server import Problem
from roost.wire.shapes import request


class PresetField(TypedDict):
    name: str
    type: FieldType
    label: str
    help: str
    default: str | bool
    required: bool
    choices: list[str]
    editable: bool  # the vault that is chosen may be edited


class Preset(TypedDict):
    id: str  # SOURCE:NAME, which always finds it
    name: str  # its id too, if another has won its name
    origin: Origin
    source: str  # its origin, or a git source's name
    folder: str
    enabled: bool
    shadowed: bool
    problem: Problem | None  # if it is broken, and what follows is blank
    title: str
    description: str
    icon: Icon
    starts: Starts
    ways: list[Way]  # in which it can open
    fields: list[PresetField]
    needs: list[str]
    template: str


@request
class PresetRequest(LaunchRequest, total=False):
    """Without a `prompt`. With no `harness`, the default Agent, or else the first harness that is found."""

    values: dict[str, str | bool]
    previewed: str | None  # the start is refused unless this is still the prompt


class PresetNeed(TypedDict):
    words: str
    problem: Problem | None  # why it isn't met


class PresetPreview(TypedDict):
    text: str  # the agent's first message; exact, once there is no obstacle
    missing: list[str]  # the required fields that are empty
    needs: list[PresetNeed]
    obstacle: Problem | None  # why it can't start yet


@request
class PresetArrangement(TypedDict, total=False):
    enabled: bool
    position: int  # from 1


@request
class NewPresetRequest(TypedDict):
    name: str
    copy_of: NotRequired[str | None]


class RemovedPreset(TypedDict):
    name: str
    kept: str | None  # where its files are now


class PresetSource(TypedDict):
    name: str
    url: str
    refreshed_at: str


@request
class RefreshPresetsRequest(TypedDict, total=False):
    environment: dict[str, str] | None  # without one, the login shell's


@request
class PresetSourceRequest(RefreshPresetsRequest):
    url: str
    name: NotRequired[str | None]
    ssh_key: NotRequired[str | None]
