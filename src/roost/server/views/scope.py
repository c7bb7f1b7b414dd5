"""A session's scope, to and from the API."""

from roost.model.scope import Scope
from roost.model.times import moment
from roost.model.writes import Write
from roost.wire import scope as wire


def scope_of(given: wire.ScopeRequest | None) -> Scope:
    given = given or {}
    editable = given.get("editable", [])
    return Scope(
        vaults=_each_once([*given.get("vaults", []), *editable]),
        editable=_each_once(editable),
        projects=_each_once(given.get("projects", [])),
        repos=_each_once(given.get("repos", [])),
    )


def scope_view(scope: Scope) -> wire.Scope:
    return {
        "vaults": list(scope.vaults),
        "editable": list(scope.editable),
        "projects": list(scope.projects),
        "repos": list(scope.repos),
    }


def write_view(write: Write) -> wire.OutsideWrite:
    return {
        "number": write.number,
        "at": moment(write.at),
        "kind": write.grant.kind,
        "name": write.grant.name,
        "path": write.grant.path,
        "blame": write.blame,
        "summary": write.summary,
        "caveat": write.caveat,
        "files": [{"path": file.path, "how": file.how} for file in write.files],
        "count": write.count,
    }


def _each_once(names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
