"""This interpreter and the runtime, as a folder that works in any Linux image that has `sh`.

The server's image is built with one (`python -m roost.places.portable FOLDER`), and `roost-unpack` copies
that into a pod. The C library and its loader come along, since the pod's image may have an older one, or
musl.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from roost.places.runtime import Runtime, emulator_library

# Large, or tied to large libraries, and of no use to a holder or a steward.
_LEFT_OUT = shutil.ignore_patterns(
    *("site-packages", "dist-packages", "config-*", "ensurepip", "lib2to3", "pydoc_data", "*.opt-?.pyc"),
    *("test", "_test*", "idlelib", "tkinter", "_tkinter*", "turtledemo"),
    *("_curses*", "readline*", "_dbm*", "_gdbm*", "nis.*"),
)
# Flags and not LD_LIBRARY_PATH, which the project's own programs would inherit.
_LAUNCHER = """\
#!/bin/sh
lib="${{0%/*}}/../lib"
exec "$lib/{loader}" --library-path "$lib" --argv0 "$0" "$lib/python" "$@"
"""


def copy_interpreter(folder: Path) -> None:
    """`folder/bin/python3` runs it."""
    program, lib = Path(sys.executable).resolve(), folder / "lib"
    standard = Path(sysconfig.get_path("stdlib"))
    shutil.copytree(standard, lib / standard.name, ignore=_LEFT_OUT, ignore_dangling_symlinks=True)
    shutil.copy(program, lib / "python")
    modules = [standard / each.relative_to(lib / standard.name) for each in lib.rglob("*.so")]
    needed = _libraries_of([program, *modules, *filter(None, [emulator_library()])])
    for library in needed:
        shutil.copy(library, lib / library.name)
    loader = next(library.name for library in needed if library.name.startswith("ld-"))
    launcher = folder / "bin" / "python3"
    launcher.parent.mkdir()
    launcher.write_text(_LAUNCHER.format(loader=loader))
    launcher.chmod(0o755)


def copy_runtime(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as copies:
        runtime = Runtime(Path(copies))
        runtime.release()
        runtime.folder.rename(folder)


def _libraries_of(binaries: list[Path]) -> set[Path]:
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=True).stdout
    return {Path(path) for path in re.findall(r"^\s(?:\S+ => )?(/.+) \(0x", listing, re.MULTILINE)}


if __name__ == "__main__":
    copy_interpreter(Path(sys.argv[1], "python"))
    copy_runtime(Path(sys.argv[1], "runtime"))
