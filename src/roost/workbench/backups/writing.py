"""Making a backup, with the server running or not.

The database is copied first. Records and repositories get what it names before it does, so they are
then as new as the copy or newer, which is how a server finds them after a crash.
"""

import gzip
import json
import os
import tarfile
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

from roost import __version__
from roost.home import Home
from roost.model.errors import NotFound
from roost.store.copying import copy_database
from roost.workbench.backups.layout import CONFIG, DATABASE, FORMAT, HOME, MANIFEST, REPOSITORIES, Manifest
from roost.workbench.backups.packing import Packer

# Everything else is taken, so that nothing is lost by being unknown here.
_MADE_AFRESH = ("runtime", "port", "server.lock", "server.log", "server.log.1", "slack.lock", "slack.log")


def write_backup(home: Home, output: BinaryIO) -> list[str]:
    """Returns the paths that could not be read."""
    if not os.path.exists(home.database):
        raise NotFound(f"There is nothing to back up in {home.folder}.", hint="Check ROOST_HOME.")
    configuration = (home.settings, home.private_files)
    of_the_database = [home.database + ending for ending in ("", "-wal", "-shm", "-journal")]
    with (
        tempfile.TemporaryDirectory(prefix="roost-backup-") as scratch,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=output) as zipped,
        tarfile.open(fileobj=zipped, mode="w|") as tar,
    ):
        database = os.path.join(scratch, DATABASE)
        outside = _outside(home, copy_database(home.database, database))
        os.chmod(database, 0o600)
        packer = Packer(tar, {*map(home.path, _MADE_AFRESH), *of_the_database, *configuration})
        manifest = Manifest(FORMAT, __version__, home.folder, outside)
        packer.add_bytes(json.dumps(asdict(manifest)).encode(), MANIFEST)
        for path in configuration:
            packer.add(path, f"{CONFIG}/{os.path.basename(path)}")
        packer.add(home.folder, HOME)
        for name, git_dir in outside.items():
            packer.add(git_dir, f"{REPOSITORIES}/{name}")
        packer.add(database, DATABASE)
    return packer.unreadable


def _outside(home: Home, git_dirs: list[str]) -> dict[str, str]:
    paths = [path for path in map(Path, git_dirs) if path.is_dir() and not path.is_relative_to(home.folder)]
    return {
        f"{number}-{path.parent.name if path.name == '.git' else path.stem}.git": str(path)
        for number, path in enumerate(paths, 1)
    }
