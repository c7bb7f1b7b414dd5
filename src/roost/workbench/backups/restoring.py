"""Putting a backup into an empty home. Nothing is ever overwritten."""

import fcntl
import gzip
import json
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from roost.git import folders
from roost.home import Home
from roost.model.errors import Invalid, Refusal
from roost.workbench.backups.layout import CONFIG, DATABASE, FORMAT, HOME, MANIFEST, REPOSITORIES, Manifest

_DRAFT = ".restoring"
_ASIDE = "from-backup"
_NO_STATE = {_DRAFT, "server.lock", "lost+found"}


def restore_backup(home: Home, source: BinaryIO) -> dict[str, str]:
    """Returns what was set aside in the home since it belongs outside it: by where it is, where it was."""
    with _empty_and_locked(home):
        draft = Path(home.path(_DRAFT))
        folders.remove(str(draft))
        try:
            manifest = _unpack(home, source, draft)
            return _move_in(home, draft, manifest)
        finally:
            folders.remove(str(draft))


@contextmanager
def _empty_and_locked(home: Home) -> Iterator[None]:
    """The lock keeps a server from starting on half a home."""
    os.makedirs(home.folder, mode=0o700, exist_ok=True)
    with open(home.server_lock, "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_free = set(os.listdir(home.folder)) <= _NO_STATE
        except BlockingIOError:
            is_free = False
        if not is_free:
            raise Refusal(
                f"{home.folder} is not empty, and a restore overwrites nothing.",
                hint="Stop its sessions and its server, and move the folder aside.",
            )
        yield


def _unpack(home: Home, source: BinaryIO, draft: Path) -> Manifest:
    try:
        with gzip.GzipFile(fileobj=source) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as tar:
            manifest = _manifest(home, tar)
            while member := tar.next():
                _extract(tar, member, draft)
            unzipped.read()  # its checksum is at the end
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, TypeError) as error:
        raise _damaged(str(error)) from None
    if not (draft / DATABASE).is_file():
        raise _damaged("it ends before the database")
    return manifest


def _manifest(home: Home, tar: tarfile.TarFile) -> Manifest:
    first = tar.next()
    if not first or first.name != MANIFEST or not (content := tar.extractfile(first)):
        raise _damaged("it has no manifest")
    fields = dict(json.load(content))
    if fields.get("format") != FORMAT:
        raise Refusal("That backup was made by a newer roost.", hint="Upgrade roost.")
    manifest = Manifest(**fields)
    if manifest.home != home.folder:
        raise Refusal(
            f"That is a backup of {manifest.home}, and its paths hold only there.",
            hint=f"Restore it with ROOST_HOME={manifest.home}.",
        )
    return manifest


def _extract(tar: tarfile.TarFile, member: tarfile.TarInfo, draft: Path) -> None:
    """Not by `tar.extract`, which before Python 3.11.4 can't be kept inside a folder."""
    target = draft / member.name
    if target.resolve() != target or not target.is_relative_to(draft):
        raise _damaged(f"{member.name} leads out of its folder")
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if member.isdir():
        target.mkdir(mode=member.mode & 0o777 | 0o700)
    elif member.issym() and "/" in member.name:
        target.symlink_to(member.linkname)
    elif member.isfile() and (content := tar.extractfile(member)):
        with target.open("xb") as file:
            shutil.copyfileobj(content, file)
        target.chmod(member.mode & 0o777)
        os.utime(target, (member.mtime, member.mtime))
    else:
        raise _damaged(f"{member.name} is of a kind that roost never writes")


def _move_in(home: Home, draft: Path, manifest: Manifest) -> dict[str, str]:
    for entry in draft.glob(f"{HOME}/*"):
        if entry.name not in _NO_STATE:
            entry.rename(home.path(entry.name))
    foreign = {each: manifest.repositories[each.name] for each in draft.glob(f"{REPOSITORIES}/*")}
    for path in map(Path, (home.settings, home.private_files)):
        if not (saved := draft / CONFIG / path.name).exists():
            continue
        if os.path.lexists(path):
            foreign[saved] = str(path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(saved, path)
    aside = _unused(Path(home.path(_ASIDE)))
    for entry in foreign:
        aside.mkdir(mode=0o700, exist_ok=True)
        entry.rename(aside / entry.name)
    os.sync()  # the database comes last, so that a home which has one has the rest
    (draft / DATABASE).rename(home.database)
    return {str(aside / entry.name): was_at for entry, was_at in foreign.items()}


def _unused(folder: Path) -> Path:
    """The backup may hold what an earlier restore set aside."""
    return _unused(folder.with_name(f"{folder.name}-2")) if folder.exists() else folder


def _damaged(why: str) -> Invalid:
    return Invalid(
        f"That is not a whole backup of roost's: {why}.", hint="Nothing was restored. Try another."
    )
