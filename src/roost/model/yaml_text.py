"""YAML that other people write. It is read as nodes, which keep their lines and their quotes."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yaml import Node


class NotYaml(Exception):
    def __init__(self, line: int | None) -> None:
        self.line = line


def nodes_in(text: str) -> Node | None:
    import yaml  # slow to import, and few projects have such a file

    try:
        top: Node | None = yaml.compose(text, yaml.SafeLoader)
    # Its scanner lets the last two out for an escape such as \UFFFFFFFF.
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        position = mark.index if mark else getattr(error, "position", None)
        raise NotYaml(None if position is None else text.count("\n", 0, position) + 1) from None
    return top


def scalar_of(node: Node) -> str | None:
    """Never `str` of another node: with aliases, ten lines make one that takes gigabytes to write out."""
    return node.value if isinstance(node.value, str) else None


def pairs_of(node: Node | None) -> list[tuple[Node, Node]]:
    """Empty unless it is a mapping."""
    return list(node.value) if node and getattr(node, "id", None) == "mapping" else []
