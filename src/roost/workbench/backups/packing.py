"""Adds folders to a tar file while agents, git and the server write to them."""

import errno
import io
import os
import shutil
import stat
import tarfile
import tempfile
import time
from collections.abc import Collection
from typing import IO

_IN_MEMORY = 32 * 2**20
# Whatever names an object is taken before the object, and what git packs before the pack.
_LAST = {"packed-refs": 1, "objects": 2, "pack": 3, "clones": 4}
_OF_A_GIT_DIR = {"HEAD", "objects", "refs"}
_CHANGED_MEANWHILE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EINVAL)


class Packer:
    def __init__(self, tar: tarfile.TarFile, left_out: Collection[str]) -> None:
        self.unreadable: list[str] = []
        self._tar, self._left_out = tar, left_out

    def add(self, path: str, name: str) -> None:
        """If it is there. No link below it is followed, since an agent may have planted one."""
        real = os.path.realpath(path)
        if os.path.isdir(real):
            self._add(None, real, real, name, in_git=False)
        elif os.path.isfile(real):
            with open(real, "rb") as file:
                self._add_file(file, name)

    def add_bytes(self, content: bytes, name: str) -> None:
        entry = tarfile.TarInfo(name)
        entry.size, entry.mtime = len(content), int(time.time())
        self._tar.addfile(entry, io.BytesIO(content))

    def _add(self, parent: int | None, own: str, path: str, name: str, *, in_git: bool) -> bool:
        """False if it has gone."""
        try:
            found = os.stat(own, dir_fd=parent, follow_symlinks=False)
            if stat.S_ISLNK(found.st_mode):
                link = _entry(name, found, tarfile.SYMTYPE)
                link.linkname = os.readlink(own, dir_fd=parent)
                self._tar.addfile(link)
            if not (stat.S_ISDIR(found.st_mode) or stat.S_ISREG(found.st_mode)):
                return True
            descriptor = os.open(own, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        except PermissionError:
            self.unreadable.append(path)
            return True
        except OSError as error:
            if error.errno in _CHANGED_MEANWHILE:
                return False
            raise
        try:
            if stat.S_ISDIR(mode := os.fstat(descriptor).st_mode):
                self._add_folder(descriptor, path, name, in_git=in_git)
            elif stat.S_ISREG(mode):
                with open(descriptor, "rb", closefd=False) as file:
                    self._add_file(file, name)
        finally:
            os.close(descriptor)
        return True

    def _add_folder(self, descriptor: int, path: str, name: str, *, in_git: bool) -> None:
        self._tar.addfile(_entry(name, os.fstat(descriptor), tarfile.DIRTYPE))
        seen: set[str] = set()
        while new := set(os.listdir(descriptor)) - seen:
            seen |= new
            in_git, is_whole = in_git or seen >= _OF_A_GIT_DIR, True
            for own in sorted(new, key=lambda each: (_LAST.get(each, 0), each)):
                is_gits_lock = in_git and own.endswith(".lock")  # restored, it would block git for good
                if not is_gits_lock and f"{path}/{own}" not in self._left_out:
                    is_whole &= self._add(descriptor, own, f"{path}/{own}", f"{name}/{own}", in_git=in_git)
            if is_whole or not in_git:
                return  # otherwise git has replaced a pack, and the new one is needed

    def _add_file(self, file: IO[bytes], name: str) -> None:
        """Through a copy: tar states a size first, and the file may change meanwhile."""
        entry = _entry(name, os.fstat(file.fileno()), tarfile.REGTYPE)
        with tempfile.SpooledTemporaryFile(_IN_MEMORY) as copy:
            shutil.copyfileobj(file, copy)
            entry.size = copy.tell()
            copy.seek(0)
            self._tar.addfile(entry, copy)


def _entry(name: str, found: os.stat_result, kind: bytes) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.type, entry.mode, entry.mtime = kind, stat.S_IMODE(found.st_mode), int(found.st_mtime)
    return entry
