"""The copy of roost's code that holders, stewards and hook commands run from.

It is named by its content and stays while anything uses it, so an upgrade can't pull it away.
"""

import compileall
import contextlib
import fcntl
import hashlib
import importlib.util
import os
import shutil
import sys
import tempfile
from pathlib import Path

import roost

_PACKAGE = Path(roost.__file__).parent
_PARTS = ("model", "git", "holder", "steward")


class Runtime:
    def __init__(self, copies: Path) -> None:
        """Make the copy unless it is there, and keep it in use until `release`."""
        files, library = list(sources().values()), emulator_library()
        self.folder = copies / _content_name(files, library)
        self.library = str(self.folder / "lib" / library.name) if library else None
        if not self.folder.exists():
            _copy(files, library, self.folder)
        self._in_use = (self.folder / "in-use").open("a")
        fcntl.flock(self._in_use, fcntl.LOCK_SH)
        _remove_unused(copies)

    def release(self) -> None:
        self._in_use.close()


def sources() -> dict[str, Path]:
    """By their paths in a copy."""
    files = [_PACKAGE / "__init__.py", *(f for part in _PARTS for f in (_PACKAGE / part).rglob("*.py"))]
    return {str(file.relative_to(_PACKAGE.parent)): file for file in files}


def emulator_library() -> Path | None:
    """Ghostty's library, where pyghostty has a wheel. Found without importing it, which is slow."""
    package = importlib.util.find_spec("pyghostty")
    if not package or not package.origin:
        return None
    return next(Path(package.origin).parent.glob("_lib/libghostty-vt*"), None)


def _content_name(sources: list[Path], library: Path | None) -> str:
    digest = hashlib.sha256(f"{sys.implementation.cache_tag}".encode())
    for source in sorted(sources):
        digest.update(f"\0{source.relative_to(_PACKAGE)}\0".encode() + source.read_bytes())
    if library:
        digest.update(library.read_bytes())
    return digest.hexdigest()[:16]


def _copy(sources: list[Path], library: Path | None, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "copy")
        for source in sources:
            _copy_module(source, draft / "roost" / source.relative_to(_PACKAGE))
        if library:
            (draft / "lib").mkdir()
            shutil.copyfile(library, draft / "lib" / library.name)
        compileall.compile_dir(draft, quiet=2)
        draft.rename(folder)


def _copy_module(source: Path, target: Path) -> None:
    """With its bytecode, which holds for a source of the same time. That spares compiling it."""
    bytecode = Path("__pycache__", f"{source.stem}.{sys.implementation.cache_tag}.pyc")
    (target.parent / bytecode.parent).mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    written = source.stat().st_mtime_ns
    os.utime(target, ns=(written, written))
    with contextlib.suppress(FileNotFoundError, PermissionError):
        shutil.copyfile(source.parent / bytecode, target.parent / bytecode)


def _remove_unused(copies: Path) -> None:
    for copy in copies.iterdir():
        try:
            with (copy / "in-use").open("a") as in_use:
                fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(copy)
        except OSError:
            continue  # in use, or not ours to remove
