"""A change's `.openspec.yaml`, for its two switches."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from roost.model.openspec.faults import Fault
from roost.model.yaml_text import NotYaml, nodes_in, pairs_of, scalar_of

if TYPE_CHECKING:
    from yaml import Node

SWITCHES_FILE = ".openspec.yaml"
_NAMES = ("skip_specs", "retire_capabilities")
_TRUE = ("true", "True", "TRUE")


@dataclass(frozen=True)
class Switches:
    skip_specs: bool = False  # the change alters no behaviour that a spec describes
    retire_capabilities: bool = False  # a spec that is left without requirements is to be deleted


def read_switches(path: str, files: Mapping[str, str]) -> tuple[Switches, list[Fault]]:
    """OpenSpec honours them only if all the rest of the file is right."""
    if not any(name in files.get(path, "") for name in _NAMES):
        return Switches(), []
    hint = "Write `schema: spec-driven`, and below it a switch such as `skip_specs: true`."
    try:
        top = nodes_in(files[path])
    except NotYaml as error:
        return Switches(), [Fault(path, error.line, "This is not valid YAML.", hint)]
    given, faults = dict[str, "Node"](), list[Fault]()
    for key, node in pairs_of(top):
        name, line = scalar_of(key) or "", key.start_mark.line + 1
        if given.setdefault(name, node) is not node:
            faults.append(Fault(path, line, f"{name} is given twice.", "Remove one."))
        elif wanted := _unmet(name, node, files):
            faults.append(Fault(path, line, f"{name} has a value that OpenSpec refuses.", f"Give {wanted}."))
    if "schema" not in given:
        faults.append(Fault(path, 1, "It names no schema, so OpenSpec ignores its switches.", hint))
    return Switches(*(name in given and given[name].value in _TRUE for name in _NAMES)), faults


def _unmet(name: str, node: "Node", files: Mapping[str, str]) -> str | None:
    """What that key wants, if its value is something else."""
    kind, text = node.tag.rpartition(":")[2], scalar_of(node) or ""
    is_a_schema = text == "spec-driven" or f"openspec/schemas/{text}/schema.yaml" in files
    rules: dict[str, tuple[object, str]] = {
        **dict.fromkeys(
            _NAMES, (kind == "bool" and text.lower() in ("true", "false"), "true or false, without quotes")
        ),
        "schema": (is_a_schema, "spec-driven, or a schema in openspec/schemas/"),
        "created": (re.fullmatch(r"\d{4}-\d\d-\d\d", text), "a day such as 2030-01-31"),
        "goal": (kind == "str" and text, "a sentence"),
        "affected_areas": (kind == "seq", "a list"),
        "initiative": (kind == "map", "its `store` and `id`"),
    }
    is_met, wanted = rules.get(name, (True, ""))
    return None if is_met else wanted
