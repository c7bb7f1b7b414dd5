"""Registering roost with an agent that the user starts themselves, and undoing that."""

import codecs
import os
import stat
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from roost.agents.connecting import CONNECTORS, connector_named
from roost.agents.connector import SERVER_NAME, Bridge, Connector
from roost.agents.harness import HarnessFacts
from roost.agents.registry import adapter_of
from roost.model.errors import Invalid, Refusal, refusal_for
from roost.model.records import User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench

_SEAL = b"\n<!-- `roost connect` updates and removes this file, unless you edit it. "


@dataclass(frozen=True)
class Edit:
    path: str
    action: Literal["created", "changed", "removed", "unchanged"]
    backup: str | None = None


@dataclass(frozen=True)
class Connection:
    harness: HarnessFacts
    config: str | None = None
    is_connected: bool = False
    problem: Refusal | None = None


def connections(actor: User, environment: Mapping[str, str]) -> list[Connection]:
    authorize(actor, "use_machine", None)

    def look(harness: HarnessFacts, connector: Connector) -> Connection:
        try:
            config, _ = _paths(connector, environment)
            with _changing(config):
                _, text = _decode(_read(config) or b"")
                return Connection(harness, str(config), bool(text) and connector.without_server(text) != text)
        except Refusal as refusal:
            return Connection(harness, problem=refusal)

    return [look(adapter_of(name).facts, connector) for name, connector in CONNECTORS.items()]


def connect(
    bench: Workbench,
    actor: User,
    harness: str,
    environment: Mapping[str, str],
    command: Sequence[str] | None,
    variables: Mapping[str, str] | None,
) -> list[Edit]:
    """`command` runs `roost mcp`, with `variables` in its environment. By default it is this roost."""
    authorize(actor, "use_machine", None)
    bridge = Bridge(
        command or (sys.executable, "-P", "-m", "roost", "mcp"),
        bench.home.variables() if variables is None else variables,
    )
    connector = connector_named(harness)
    config, skill = _paths(connector, environment)
    with _changing(config):
        old = _read(config)
        mark, text = _decode(old or b"")
        new = mark + connector.with_server(text, bridge).encode()
    # The skill first: without the server it does no harm, should the second step fail.
    with _changing(skill):
        present = _read(skill)
        wanted = _sealed(Path(__file__).with_name("SKILL.md").read_bytes())
        taught = _change(skill, present, present if _is_the_users(present) else wanted, None)
    with _changing(config):
        return [_change(config, old, new, _backups(bench, harness)), taught]


def disconnect(bench: Workbench, actor: User, harness: str, environment: Mapping[str, str]) -> list[Edit]:
    authorize(actor, "use_machine", None)
    connector = connector_named(harness)
    config, skill = _paths(connector, environment)
    backups = _backups(bench, harness)
    with _changing(config):
        old = _read(config)
        unregistered = _change(config, old, old and _disconnected(connector, old, backups), backups)
    with _changing(skill):
        present = _read(skill)
        untaught = _change(skill, present, present if _is_the_users(present) else None, None)
    with suppress(OSError):  # it holds something of the user's
        skill.parent.rmdir()
    return [unregistered, untaught]


def _paths(connector: Connector, environment: Mapping[str, str]) -> tuple[Path, Path]:
    config = Path(connector.config_path(environment))
    if not config.is_absolute():
        raise Invalid(
            f"The agent's config would be {config}, which depends on the current folder.",
            hint="Give the variable that names its folder an absolute path.",
        )
    return config, Path(connector.skills_folder(environment), SERVER_NAME, "SKILL.md")


def _backups(bench: Workbench, harness: str) -> Path:
    return Path(bench.home.path("config-backups", harness))


def _disconnected(connector: Connector, config: bytes, backups: Path) -> bytes | None:
    mark, text = _decode(config)
    rest = connector.without_server(text)
    if rest == text:
        return config
    # The text can't tell what only came with the entry, such as a last line break or the table around
    # it. A backup can, if connecting and disconnecting it would give the same.
    for backup in sorted(backups.glob("*"), key=lambda path: path.stat().st_mtime_ns, reverse=True):
        with suppress(Refusal):
            earlier = _decode(backup.read_bytes())[1]
            connected = connector.with_server(earlier, Bridge((SERVER_NAME, "mcp"), {}))
            if connector.without_server(earlier) == earlier and connector.without_server(connected) == rest:
                return mark + earlier.encode()
    return mark + rest.encode() if rest else None


def _sealed(skill: bytes) -> bytes:
    return b"%b%b%08x -->\n" % (skill, _SEAL, zlib.crc32(skill))


def _is_the_users(skill: bytes | None) -> bool:
    """The seal tells an edited skill from one that another version of roost wrote."""
    return skill is not None and skill != _sealed(skill.rpartition(_SEAL)[0])


@contextmanager
def _changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal_for(error, str(path)) from None
    except Refusal as refusal:
        raise type(refusal)(f"{path} was left as it is. {refusal.message}", refusal.hint) from None


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _decode(content: bytes) -> tuple[bytes, str]:
    """The byte-order mark, if any, and the text."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    try:
        return mark, content.removeprefix(mark).decode()
    except UnicodeDecodeError:
        raise Invalid("It is not UTF-8 text.", hint="Save it as UTF-8.") from None


def _change(path: Path, old: bytes | None, new: bytes | None, backups: Path | None) -> Edit:
    if new == old:
        return Edit(str(path), "unchanged")
    target = Path(os.path.realpath(path))  # dotfile managers link it
    if old is not None and not os.access(target, os.W_OK):
        raise Refusal("It is read-only.", hint="Make it writable, or change it where it is generated.")
    backup = _back_up(path.name, old, backups) if backups and old is not None else None
    if _read(target) != old:
        raise Refusal("Another program changed it just now.", hint="Try again.")
    if new is None:
        target.unlink()
        return Edit(str(path), "removed", backup)
    _replace(target, new)
    return Edit(str(path), "created" if old is None else "changed", backup)


def _back_up(name: str, content: bytes, folder: Path) -> str:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    stem = f"{time.strftime('%Y-%m-%d')}-{{}}-{name.lstrip('.')}"
    backup = next(path for number in count(1) if not (path := folder / stem.format(number)).exists())
    _replace(backup, content)
    return str(backup)


def _replace(target: Path, content: bytes) -> None:
    """All at once, as the agent may be reading it. A new file is private: configs come to hold keys."""
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            with suppress(FileNotFoundError):
                before = target.stat()
                with suppress(PermissionError):
                    os.fchown(descriptor, before.st_uid, before.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(before.st_mode))
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, target)
    finally:
        Path(draft).unlink(missing_ok=True)
