"""The steward's process: it reads requests, and answers each from a thread of its own."""

import contextlib
import fcntl
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import BinaryIO, NoReturn

from roost.git import (
    advancing,
    borrowing,
    bundles,
    carrying,
    checkouts,
    committing,
    folders,
    lock_files,
    members,
    recovering,
    relocating,
    restoring,
    resuming,
    scratch,
    snapshots,
    spares,
    trash,
    update_plans,
    updating,
)
from roost.git.failures import printable
from roost.model.errors import Invalid, Refusal, refusal_for
from roost.steward import copying, editing, files, furnishing, parts, protocol, surveys
from roost.steward.programs import Programs, which
from roost.steward.protocol import Message
from roost.steward.watching import Watches

# Each takes turns with the others on the checkout or repository that its first argument names.
_IN_TURN: dict[str, Callable[..., object]] = {
    "create": checkouts.create,
    "discard": checkouts.discard,
    "lay_out_spare": spares.lay_out,
    "take_over_spare": spares.take_over,
    "carry": carrying.carry,
    "make_room": carrying.make_room,
    "copy_files": copying.copy_files,
    "note_arrival": carrying.note_arrival,
    "lock_digests": lock_files.digests,
    "set_apart": members.set_apart,
    "snapshot_as_checked_out": snapshots.take_as_checked_out,
    "save_for_restore": restoring.save,
    "restore": restoring.restore,
    "go_on_from": resuming.go_on_from,
    "bring_back": recovering.bring_back,
    "staged_otherwise": recovering.staged_otherwise,
    "follow_repository": relocating.follow,
    "follow_from_trash": trash.follow,
    "plan_update": update_plans.make,
    "update": updating.carry_out,
    "take_update_back": updating.take_back,
    "trash": trash.put,
    "untrash": trash.take_back,
    "empty_trash": trash.empty,
    "prepare_scratch": scratch.prepare,
    "under_way": advancing.under_way,
    "replace_head": committing.replace_head,
    "remove_folder": folders.remove,
    "rewrite": editing.rewrite,
    "move_folder": editing.move_folder,
    "lay": furnishing.lay,
    "write_new": files.write_new,
    "write_part": parts.write_part,
    "borrow": borrowing.borrow,
    "work_set_aside": borrowing.work_set_aside,
    "left_behind": resuming.left_behind,
    "import_bundle": bundles.import_into,
    "export_bundle": bundles.export_from,
}


class Steward:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._writing = threading.Lock()
        self._turns: dict[str, threading.Lock] = {}
        self._programs = Programs()
        watches = Watches(lambda path: self._send({"changed": path}))
        self._in_turn = {**_IN_TURN, "snapshot": watches.snapshot}
        self._at_once: dict[str, Callable[..., object]] = {
            "watch": watches.watch,
            "unwatch": watches.unwatch,
            "is_folder": os.path.isdir,
            "read": files.read,
            "read_start": files.read_start,
            "paths_under": files.paths_under,
            "new_lines": files.new_lines,
            "list_files": parts.list_files,
            "read_part": parts.read_part,
            "survey": surveys.survey,
            "which": which,
            "run": self._programs.run,
        }

    def serve(self, requests: BinaryIO) -> NoReturn:
        for request in _messages(requests):
            threading.Thread(target=self._answer, args=(request,), daemon=True).start()
        # Work under way is cut off, since the next server repeats it and must not meet it still
        # running. On SIGTERM git removes its lock files.
        self._programs.end_all()
        if os.getpgrp() == os.getpid():
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            os.killpg(0, signal.SIGTERM)
        os._exit(0)

    def _answer(self, request: Message) -> None:
        try:
            answer = {"result": self._perform(request["operation"], request["arguments"])}
        except Exception as error:
            refusal = _worded(error, request["operation"])
            worded = {name: printable(text) for name, text in refusal.to_json().items()}
            answer = {"refusal": worded}
        self._send({"id": request["id"], **answer})

    def _perform(self, operation: str, arguments: list[object]) -> object:
        if operation in self._at_once:
            return self._at_once[operation](*arguments)
        path = str(getattr(arguments[0], "path", arguments[0]))
        if not os.path.isabs(path) or "\0" in path:
            raise Invalid(f"{path!r} is not a full path.", hint="Give one that starts with a slash.")
        with self._turns.setdefault(os.path.realpath(path), threading.Lock()):
            try:
                return self._in_turn[operation](*arguments)
            except OSError as error:
                raise refusal_for(error, path) from error

    def _send(self, message: Message) -> None:
        frame = protocol.encode(message)
        with self._writing, contextlib.suppress(BrokenPipeError):
            self._answers.write(frame)
            self._answers.flush()


def main(runtime: str) -> NoReturn:
    with contextlib.suppress(FileNotFoundError):  # run from an installation, which nobody clears away
        fcntl.flock(os.open(os.path.join(runtime, "in-use"), os.O_RDONLY), fcntl.LOCK_SH)
    os.chdir(os.sep)
    with contextlib.suppress(PermissionError):  # outside a sandbox it leads a group already
        os.setpgid(0, 0)
    Steward(sys.stdout.buffer).serve(sys.stdin.buffer)


def _messages(stream: BinaryIO) -> Iterator[Message]:
    while len(head := stream.read(protocol.SIZES.size)) == protocol.SIZES.size:
        sizes = protocol.SIZES.unpack(head)
        text, attached = map(stream.read, sizes)
        if (len(text), len(attached)) != sizes:
            return
        yield protocol.decode(text, attached)


def _worded(error: Exception, operation: str) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OSError):
        return refusal_for(error, "the workspace")
    with contextlib.suppress(OSError):
        traceback.print_exception(error)
    return Refusal(
        f"roost failed at '{operation}' in a workspace: {error!r}.",
        hint="This is a bug in roost. Please report it, with the end of the server's log.",
    )
