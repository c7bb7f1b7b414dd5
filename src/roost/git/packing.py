"""Packing the objects that only roost's refs reach.

No object is ever dropped here: a file goes only once a finished pack has all that it held. So this can be
cut off anywhere, and run beside any git. What nothing reaches any more is left for git's own collection.
"""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from roost.git.program import Git, line_separated
from roost.git.refs import HIDDEN
from roost.model.errors import Refusal

_PREFIX = "roost"  # of a pack's name. git reads it like any other.
_MOST_PACKS = 8
# Without `--missing`, a partial clone would fetch all that it lacks.
_OWN_OBJECTS = (
    *("--objects", "--missing=allow-any", f"--glob={HIDDEN}*"),
    *("--not", f"--exclude={HIDDEN}*", "--all"),
)


def pack(git_dir: str) -> int:
    """Returns how many loose objects went into a pack."""
    git, objects = Git.of(git_dir), Path(git_dir, "objects")
    # Each line has an object's id, and the path by which git finds other versions of the same file.
    listed = {line.partition(" ")[0]: line for line in git.lines("rev-list", "--unpacked", *_OWN_OBJECTS)}
    loose = {key: stamp for key in listed if (stamp := _stamp(_loose(objects, key)))}
    for made in _write(git, objects, (listed[key] for key in loose)) if loose else ():
        for key in _contents(git, made):
            # Another git that has written or touched it since counts on that very file.
            if key in loose and _stamp(file := _loose(objects, key)) == loose[key]:
                file.unlink(missing_ok=True)
    _merge(git, objects)
    return len(loose)


def space_taken(git_dir: str, timeout: float) -> tuple[int, bool]:
    """In bytes, and whether all could be counted. roost's packs may also hold what was thinned out."""
    packed = sum(_own_packs(Path(git_dir, "objects")).values())
    try:
        reached = Git.of(git_dir).run("rev-list", "--disk-usage", *_OWN_OBJECTS, timeout=timeout)
    except Refusal:
        return packed, False
    return max(packed, int(reached.line)), True


def _merge(git: Git, objects: Path) -> None:
    """Each pack slows git down a little, and at 50 it sets off a `git gc`."""
    sizes = _own_packs(objects)
    # Such an index names the packs, and whatever maintains it merges them too.
    if len(sizes) < _MOST_PACKS or any(objects.glob("pack/multi-pack-index*")):
        return
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > sum(sizes.values()) / 2:  # not worth writing again yet
        del sizes[largest]
    made = _write(git, objects, dict.fromkeys(key for each in sizes for key in _contents(git, each)))
    for old in sizes.keys() - made:
        for ending in (".pack", ".idx", ".rev"):
            old.with_suffix(ending).unlink(missing_ok=True)


def _write(git: Git, objects: Path, lines: Iterable[str]) -> set[Path]:
    """There are several if the repository limits their size."""
    options = ("--quiet", "--non-empty", "--delta-base-offset", "--threads=1", "--window-memory=64m")
    names = git.lines("pack-objects", *options, f"{objects}/pack/{_PREFIX}", stdin=line_separated(lines))
    folder = os.open(objects / "pack", os.O_RDONLY)
    try:
        os.fsync(folder)  # or a power cut could keep the deletions that follow, and lose the pack's name
    finally:
        os.close(folder)
    return {objects / "pack" / f"{_PREFIX}-{name}.pack" for name in names}


def _contents(git: Git, pack_file: Path) -> list[str]:
    hashes = "sha256" if len(pack_file.stem.removeprefix(f"{_PREFIX}-")) == 64 else "sha1"
    index = pack_file.with_suffix(".idx").read_bytes()
    return [line.split()[1] for line in git.lines("show-index", f"--object-format={hashes}", stdin=index)]


def _own_packs(objects: Path) -> dict[Path, int]:
    sizes = {}
    for each in objects.glob(f"pack/{_PREFIX}-*.pack"):
        if each.with_suffix(".idx").exists() and not each.with_suffix(".keep").exists():
            with contextlib.suppress(FileNotFoundError):
                sizes[each] = each.stat().st_size
    return sizes


def _loose(objects: Path, key: str) -> Path:
    return objects / key[:2] / key[2:]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns
