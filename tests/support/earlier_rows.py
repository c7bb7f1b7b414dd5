"""Rows for every table of each earlier schema, in the shapes that the roost of that time gave them.

`python -m tests.support.earlier_rows` makes the archive anew, from the last commit of each schema.
"""

import importlib
import json
import lzma
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

ARCHIVE = Path(__file__).with_suffix(".json.xz")
ROWS = 10  # in each table. The nth takes the nth of whatever has alternatives.

_DEEPEST = 8


def rows_as_of(revision):
    """By table, with the columns of later schemas too. A value is from the first roost since that had one."""
    rows = {}
    for since, tables in sorted(_archive().items(), reverse=True):
        for name, its_rows in tables.items() if since >= revision else ():
            rows[name] = [later | row for later, row in zip(rows.get(name, its_rows), its_rows, strict=True)]
    return rows


@cache
def _archive():
    return json.loads(lzma.decompress(ARCHIVE.read_bytes())) | {"today": _todays_rows()}  # which sorts last


def _todays_rows():
    importlib.import_module("roost.store.queries")  # and so every table
    tables = importlib.import_module("roost.store.tables").metadata.tables
    return {name: _rows_of(table) for name, table in tables.items()}


def _rows_of(table):
    """Every key of the nth row is the same word or number, so whatever it refers to is there."""
    rows = [{} for _ in range(ROWS)]
    for column in table.columns:
        schema = TypeAdapter(column.type.shape).json_schema() if hasattr(column.type, "shape") else None
        for n, row in enumerate(rows):
            if schema is not None:
                row[column.name] = json.dumps(_sample(schema, schema.get("$defs", {}), n, 0))
            else:
                plain = {int: n + 1, float: n + 0.5, bool: n % 2}
                row[column.name] = plain.get(column.type.python_type, f"row-{n}")
    return rows


def _sample(schema, definitions, n, depth):
    def inner(part):
        return _sample(part, definitions, n, depth + 1)

    match schema:
        case {"$ref": reference}:
            return inner(definitions[reference.rpartition("/")[2]])
        case {"const": value}:
            return value
        case {"enum": values}:
            return values[n % len(values)]
        case {"anyOf": [only, {"type": "null"}]}:
            return inner(only) if n < ROWS - 1 else None
        case {"anyOf": parts} | {"oneOf": parts}:
            return inner(parts[n % len(parts)])
        case {"properties": properties}:
            return {name: inner(part) for name, part in properties.items()}
        case {"prefixItems": parts}:
            return list(map(inner, parts))
        case {"items": part}:
            return [inner(part)] if depth < _DEEPEST else []
        case {"propertyNames": key, "additionalProperties": part}:
            return {inner(key): inner(part)}
        case {"type": "object"}:
            return {"1": inner(schema.get("additionalProperties"))}
        case {"format": "date"}:
            return "2026-01-31"
        case {"type": kind}:
            return {"string": "text", "integer": n, "number": n + 0.5, "boolean": bool(n % 2), "null": None}[
                kind
            ]
    return "anything"


def _pack():
    log = ["git", "log", "--reverse", "--format=%H", "-G^CURRENT", "--", "src/roost/store/schema.py"]
    kept, changes = {}, subprocess.check_output(log, text=True).split()
    for commit in (*(f"{each}^" for each in changes[1:]), "HEAD"):
        with tempfile.TemporaryDirectory() as folder:
            parts = (f"src/roost/{part}" for part in ("__init__.py", "model", "store"))
            subprocess.run(
                ["tar", "-xC", folder],
                input=subprocess.check_output(["git", "archive", commit, *parts]),
                check=True,
            )
            for name in [name for name in sys.modules if name.partition(".")[0] == "roost"]:
                del sys.modules[name]
            sys.path.insert(0, f"{folder}/src")
            kept[importlib.import_module("roost.store.schema").CURRENT] = _todays_rows()
            del sys.path[0]
    ARCHIVE.write_bytes(lzma.compress(json.dumps(kept).encode(), preset=1))


if __name__ == "__main__":
    _pack()
