"""The offer to connect a desktop app before a session opens in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli.attendance import has_terminal
from roost.cli.output import note
from roost.model.errors import NotConnected

if TYPE_CHECKING:
    from collections.abc import Callable

    from roost.model.opening import Connect
    from roost.wire.launches import Started


def offering_to_connect(start: Callable[[Connect], Started], flag: bool | None, *, as_json: bool) -> Started:
    if flag is not None or as_json or not has_terminal():
        return start("yes" if flag else "no")
    try:
        return start("offer")
    except NotConnected as offer:
        note(str(offer))
        return start("yes" if click.confirm("Connect it first?", default=True) else "no")
