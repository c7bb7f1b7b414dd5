"""The server's life once it holds the lock: recover, answer, and take leave of the holders."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from logging.handlers import RotatingFileHandler
from typing import NoReturn, TextIO

import uvicorn
from starlette.types import ASGIApp

from roost import __version__, detaching
from roost.home import Home
from roost.model.input_limits import LARGEST_SOCKET_MESSAGE
from roost.model.processes import Revival
from roost.model.settings import LISTEN, MONITOR, PORT, RETRY_DELAY, SHUTDOWN_GRACE
from roost.places.registry import PLACES, Places
from roost.server.app import create_app
from roost.server.context import Serving
from roost.server.keepalive import DroppingOnlySilentBrowsers
from roost.server.listeners import listen_for_devices, listen_for_monitors, listen_locally, listen_on_loopback
from roost.server.monitor import Monitor
from roost.workbench.bench import Workbench, log
from roost.workbench.recovery import recover
from roost.workbench.variables.masks import Masks

_LOG_LINE = "%(asctime)s %(levelname)s %(message)s"


def serve(
    home: Home,
    places: Places | None,
    clock: Callable[[], float],
    lock: TextIO,
    on_ready: Callable[[], None],
    *,
    supervised: bool,
) -> NoReturn:
    """`supervised`: whatever started it reads its stderr, and starts it again when it ends."""
    _log_to(home.log, and_stderr=supervised)
    command = (sys.executable, *sys.orig_argv[1:])
    revival = Revival(command, dict(os.environ), delay=0)
    loop = asyncio.new_event_loop()
    again = loop.run_until_complete(
        _run(home, places or PLACES, clock, lock, None if supervised else revival, on_ready)
    )
    log.info("Stopped")
    if again:
        os.execv(sys.executable, [word for word in command if word != detaching.FLAG])
    # Not `exit`, which waits for threads: one may be in a clone that takes an hour.
    os._exit(0)


async def _run(
    home: Home,
    places: Places,
    clock: Callable[[], float],
    lock: TextIO,
    revival: Revival | None,
    on_ready: Callable[[], None],
) -> bool:
    """Returns whether to start afresh."""
    bench = Workbench(home, places, revival, clock)
    for handler in logging.root.handlers:
        handler.setFormatter(_MaskedLines(bench.masks))
    try:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, bench.begin_closing)
        settings = bench.settings.usable()
        loopback = listen_on_loopback(home, settings[PORT])
        bench.url = f"http://127.0.0.1:{loopback.getsockname()[1]}"
        serving = Serving(bench, bench.url)
        monitor = Monitor(bench)
        if for_monitors := listen_for_monitors(settings[MONITOR]):
            bench.in_background(_Http(_config(monitor)).serve([for_monitors]))
        gc.freeze()  # or a large answer would set off a search of every module for garbage
        gc.enable()
        await recover(bench)
        app = create_app(serving)
        config = _config(monitor.counting(app) if for_monitors else app)
        config.ws, config.ws_max_size = DroppingOnlySilentBrowsers, LARGEST_SOCKET_MESSAGE
        config.timeout_graceful_shutdown = int(settings[SHUTDOWN_GRACE]) or 1
        http = _Http(config)
        listeners = [listen_locally(home), loopback, *listen_for_devices(bench, settings[LISTEN])]
        answering = asyncio.create_task(http.serve(listeners))
        answering.add_done_callback(lambda _: bench.begin_closing())
        log.info("roost %s is at %s, as process %d", __version__, serving.url, os.getpid())
        # A request lets go of the GIL at every query, and would wait 5 ms each time for a busy thread.
        sys.setswitchinterval(0.001)
        monitor.has_started = True
        on_ready()
        again = await _while_reachable(bench, lock)
        bench.begin_closing()
        http.should_exit = True
        await answering
        return again
    finally:
        await bench.close()


def _config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(app, lifespan="off", log_config=None, access_log=False, proxy_headers=False)


async def _while_reachable(bench: Workbench, lock: TextIO) -> bool:
    """Until told to stop, or the home is deleted, or (True) a cleaner of /tmp takes the socket."""
    while True:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(bench.closing.wait(), bench.settings.usable()[RETRY_DELAY])
            return False
        if os.fstat(lock.fileno()).st_nlink == 0:
            return False
        if not os.path.exists(bench.home.server_socket):  # noqa: ASYNC240 - /tmp is local
            return True


class _Http(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the workbench's: it must end its streams before uvicorn can wait for them."""
        yield


class _MaskedLines(logging.Formatter):
    def __init__(self, masks: Masks) -> None:
        super().__init__(_LOG_LINE)
        self._masks = masks

    def format(self, record: logging.LogRecord) -> str:
        return self._masks.of_all.text(super().format(record))


def _log_to(path: str, *, and_stderr: bool) -> None:
    handler = RotatingFileHandler(path, maxBytes=5 * 2**20, backupCount=1, errors="replace", delay=True)
    logging.basicConfig(
        handlers=[handler, logging.StreamHandler()] if and_stderr else [handler], format=_LOG_LINE
    )
    logging.raiseExceptions = False  # a full disk
    log.setLevel(logging.INFO)
    # A stream is cut off on purpose as the server stops: that tells its client to connect again.
    logging.getLogger("uvicorn.error").addFilter(lambda record: "without completing" not in str(record.msg))
