"""The server's process, up to the point where it is the only one.

Commands and holders may start many at once. All but one leave again from here, so this file imports
nothing slow.
"""

import contextlib
import fcntl
import gc
import os
import socket
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TextIO

from roost.detaching import leave_starter, tell_starter
from roost.home import Home
from roost.model.errors import Refusal, refusal_for

if TYPE_CHECKING:
    from roost.places.registry import Places


def main(places: "Places | None" = None, clock: Callable[[], float] = time.time) -> None:
    """With `--detach` it goes into the background, and prints `{}` once it answers, or else a refusal.

    `--supervised` is `roost server run`: it talks to a person, and takes `--set=KEY=VALUE`.
    """
    supervised = "--supervised" in sys.argv
    if supervised:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # nobody waits for `{}`
    leave_starter()
    home = Home()
    os.chdir("/")
    os.environ.update(home.variables())
    try:
        home.make()
        if lock := _become_the_one(home):
            gc.disable()  # meanwhile: what is imported is no garbage, and each search goes through it all
            from roost.server.serving import serve

            _store_settings(home)
            serve(home, places, clock, lock, on_ready=lambda: tell_starter({}), supervised=supervised)
        if supervised:
            raise Refusal(f"A server is already running for {home.folder}.", hint="Run `roost server stop`.")
    except (Refusal, OSError) as error:
        refusal = error if isinstance(error, Refusal) else refusal_for(error, home.folder)
        tell_starter(refusal.to_json())
        sys.exit(f"error: {refusal.message}\nhint: {refusal.hint}" if supervised else str(refusal))
    tell_starter({})


def _become_the_one(home: Home) -> TextIO | None:
    """The lock, or None if another server answers. One that is starting or leaving is waited for."""
    lock = open(home.server_lock, "a")  # noqa: SIM115 - held for life
    while True:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return lock
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(home.server_socket) == 0:
                return None
        time.sleep(0.05)


def _store_settings(home: Home) -> None:
    """In the file, so that `roost config` tells the truth."""
    from roost.store.schema import require_known
    from roost.workbench.settings_catalogue import settings_file

    for flag in sys.argv:
        if flag.startswith("--set="):
            require_known(home.database)  # a newer roost's home stays as it is
            key, _, value = flag.removeprefix("--set=").partition("=")
            settings_file(home).set(key, value)
