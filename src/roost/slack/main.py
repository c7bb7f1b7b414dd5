"""The process that talks to Slack. It keeps nothing, so it ends at once when it is told to."""

import logging
import os
import signal
import sys
import time
from contextlib import suppress
from typing import NoReturn

from roost import detaching
from roost.home import Home
from roost.model.errors import Refusal, refusal_for
from roost.slack.account import load_account, without_tokens
from roost.slack.process import Claim, open_log, require_extra

_QUIET = 600  # seconds for which the library's last complaint is not logged again


class _WithoutTokens(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_tokens(super().format(record))


class _NoRepeats(logging.Filter):
    """Without a network, the library complains at each look at its connection."""

    def __init__(self) -> None:
        super().__init__()
        self._logged_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place, now = (record.pathname, record.lineno), time.monotonic()
        if record.name.startswith("slack_sdk") and now - self._logged_at.get(place, -_QUIET) < _QUIET:
            return False
        self._logged_at[place] = now
        return True


def main() -> NoReturn:
    """With `--detach` it goes into the background, and prints `{}` once it has tried, or else a refusal."""
    detaching.leave_starter()
    home = Home()
    try:
        with suppress(BlockingIOError):  # one is running
            serve(home, at_login="--at-login" in sys.argv)
    except (Refusal, OSError) as error:
        refusal = error if isinstance(error, Refusal) else refusal_for(error, home.folder)
        print(without_tokens(str(refusal)), file=sys.stderr, flush=True)
        _tell_starter(refusal.to_json())
        os._exit(1)  # the library's threads would hold up an ordinary exit
    _tell_starter({})
    os._exit(0)


def serve(home: Home, *, at_login: bool) -> None:
    if at_login:
        os.dup2(open_log(home), 2)
    require_extra()
    from roost.slack.bridge import Bridge

    account, claim = load_account(home), Claim(home)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: os._exit(0))
    # This environment goes on to the server and to agents.
    for name, value in list(os.environ.items()):
        if account.bot_token in value or account.app_token in value:
            del os.environ[name]
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutTokens("%(asctime)s %(message)s"))
    handler.addFilter(_NoRepeats())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("roost").setLevel(logging.INFO)

    def tell(connected: bool) -> None:
        claim.tell(connected=connected)
        _tell_starter({})

    Bridge(home, account, None if at_login else os.environ).run(tell)


def _tell_starter(outcome: dict[str, str]) -> None:
    if detaching.FLAG in sys.argv:  # in the foreground, nobody waits for it
        detaching.tell_starter(outcome)
