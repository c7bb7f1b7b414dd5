"""Saying when a checkout may have changed, and where. Whether it has is for a snapshot to find out."""

import contextlib
import os
import threading
import time
from collections.abc import Callable

from roost.git import edits, snapshots
from roost.git.layout import open_checkout
from roost.git.staging import Limits
from roost.git.unignored import unignored_folders
from roost.model.changes import Snapshot
from roost.model.errors import Refusal
from roost.steward.inotify import Inotify, Listener

# inotify misses some changes: to a global ignore file, inside a submodule, from another machine.
_RESCAN_SECONDS = 60
_READY_SECONDS = 0.05  # no launch waits longer for the watches of a large checkout
_MOST_TOUCHED = 200


class Watches:
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._watches: dict[str, _Watch] = {}
        self._inotify: Inotify | None = None
        self._lock = threading.Lock()

    def watch(self, path: str, settle: float, longest: float) -> None:
        """Announce a change after `settle` seconds of quiet, or `longest` after it if none comes."""
        with self._lock:
            if self._inotify is None:
                with contextlib.suppress(OSError):
                    self._inotify = Inotify()
            if path not in self._watches:
                self._watches[path] = _Watch(path, self._inotify, self._announce, settle, longest)
            watch = self._watches[path]
            watch.settle, watch.longest = settle, longest
        watch.await_ready()

    def snapshot(
        self, path: str, size_limit: int, file_limit: int, since: Snapshot | None = None
    ) -> Snapshot:
        """With `since`, the latest that the asker has, it may look only at the files that were touched."""
        if not (watch := self._watches.get(path)):
            return snapshots.take(path, size_limit, file_limit)
        last, watch.last = watch.last, None  # if this one fails, what was touched is forgotten
        touched, taken = watch.begin_snapshot(), None
        if since and last and since.tree == last.tree and touched is not None:
            with contextlib.suppress(Refusal):
                taken = edits.take(path, last, touched, Limits(size_limit, file_limit))
        watch.last = taken or snapshots.take(path, size_limit, file_limit)
        return watch.last

    def unwatch(self, path: str) -> None:
        with self._lock:
            if watch := self._watches.pop(path, None):
                watch.stop()


class _Watch:
    def __init__(
        self,
        path: str,
        inotify: Inotify | None,
        announce: Callable[[str], None],
        settle: float,
        longest: float,
    ) -> None:
        self.settle, self.longest = settle, longest
        self.last: Snapshot | None = None
        self._ready = threading.Event()
        self._path, self._inotify, self._announce = path, inotify, announce
        self._held: set[tuple[int, Listener]] = set()  # empty while a timer stands in
        self._folders: dict[int, str] = {}  # by the number of its watch; none during a scan
        self._touched: set[str] | None = None  # since the last snapshot began; None if there may be more
        self._news = threading.Condition()
        self._first_change: float | None = None
        self._last_change = 0.0
        self._rescan_at = 0.0
        self._stopped = False
        threading.Thread(target=self._follow, name="watch", daemon=True).start()

    def await_ready(self) -> None:
        """If it isn't yet, the first announcement stands for whatever happens meanwhile."""
        if not self._ready.wait(_READY_SECONDS):
            self._note_change()

    def begin_snapshot(self) -> set[str] | None:
        """The paths that were touched since the last one began, if they are known to be all."""
        with self._news:
            touched, self._touched = self._touched, set() if self._folders and self._rescan_at else None
            return touched

    def stop(self) -> None:
        with self._news:
            self._stopped = True
            self._news.notify()

    def _follow(self) -> None:
        try:
            self._scan()
        finally:
            self._ready.set()
        while self._await_due():
            # New folders are watched first: the snapshot then has whatever came before their watch.
            if time.monotonic() >= self._rescan_at:
                self._scan()
            self._announce(self._path)
        self._release(self._held)

    def _await_due(self) -> bool:
        began = time.monotonic()
        with self._news:
            while not self._stopped:
                if not self._held:
                    due = began + min(self.longest, max(2 * self.settle, 1))
                elif self._first_change is None:
                    due = self._rescan_at
                else:
                    due = min(self._last_change + self.settle, self._first_change + self.longest)
                if (remaining := due - time.monotonic()) <= 0:
                    self._first_change = None
                    return True
                self._news.wait(remaining)
        return False

    def _on_file(self, number: int, name: str, reshaped: bool) -> None:
        with self._news:
            is_known = number in self._folders and name != ".gitattributes"
            if self._touched is not None and is_known and len(self._touched) < _MOST_TOUCHED:
                self._touched.add(self._folders[number] + name)
            else:
                self._touched = None
            self._note_change(reshaped=reshaped or name in (".gitignore", ".git"))

    def _on_git_file(self, _number: int, name: str, _reshaped: bool) -> None:
        if name in ("HEAD", "HEAD.lock", "index"):  # git locks HEAD to move the branch that it names
            self._note_change(reshaped=name == "index")  # `git add --force` can open up an ignored folder

    def _note_change(self, *, reshaped: bool = False) -> None:
        with self._news:
            self._last_change = time.monotonic()
            if reshaped:
                self._rescan_at, self._touched = 0, None
            if self._first_change is None:
                self._first_change = self._last_change
                self._news.notify()

    def _scan(self) -> None:
        with self._news:
            self._rescan_at, self._folders, self._touched = time.monotonic() + _RESCAN_SECONDS, {}, None
        if self._inotify is None:
            return
        held: set[tuple[int, Listener]] = set()
        folders, top = {}, os.path.join(os.path.normpath(self._path), "")
        try:
            checkout = open_checkout(self._path)
            held.add((self._inotify.add(checkout.git_dir, self._on_git_file), self._on_git_file))
            for folder in unignored_folders(checkout.git):
                with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    number = self._inotify.add(folder, self._on_file)
                    held.add((number, self._on_file))
                    folders[number] = os.path.join(folder, "").removeprefix(top)
        except (OSError, Refusal):
            # Watches have run out, or git can't say. A timer needs none, and other programs do.
            self._held |= held
            held, folders = set(), {}
        self._release(self._held - held)
        self._held, self._folders = held, folders

    def _release(self, held: set[tuple[int, Listener]]) -> None:
        if self._inotify:
            for number, listener in held:
                self._inotify.remove(number, listener)
