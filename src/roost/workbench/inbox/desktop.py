"""A notification on this machine's desktop. A click on it opens the web app."""

import asyncio
import html
import os
import shlex
import shutil
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from subprocess import DEVNULL, PIPE

from roost import wsl
from roost.browsers import open_browser
from roost.home import Home
from roost.model.access import LOCAL_USER_ID
from roost.model.errors import Refusal
from roost.model.inbox import Item
from roost.model.push import Notice, notice_of
from roost.model.settings import NOTIFY_CLICK
from roost.model.text import one_line
from roost.workbench.bench import Workbench, log
from roost.workbench.devices.pairing import invite

_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")
# With it, notify-send stays until the notification closes, and prints the name if that was by a click.
_ACTION = "--action=default=Open"
_POWERSHELL = "powershell.exe"
_POWERSHELLS_ID = r"{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe"


def notifier(platform: str, environment: Mapping[str, str]) -> str:
    """A click on what osascript shows opens only Script Editor."""
    if platform == "darwin":
        return (
            "terminal-notifier"
            if shutil.which("terminal-notifier", path=environment.get("PATH"))
            else "osascript"
        )
    return wsl.system_program(_POWERSHELL, environment) if wsl.is_wsl(environment) else "notify-send"


def desktop_command(program: str, notice: Notice, on_click: str) -> list[str]:
    title, body = notice.title, notice.body
    if program == "osascript":  # as arguments, so that no quote in them is ever script
        return [program, *(word for line in _APPLESCRIPT for word in ("-e", line)), "--", title, body]
    if program == "terminal-notifier":
        title, body = (text if text[:1].isalnum() else f"\\{text}" for text in (title, body or title))
        return [program, "-title", title, "-message", body, "-group", notice.tag, "-execute", on_click]
    if program.endswith(_POWERSHELL):
        return [program, *wsl.powershell_arguments(_toast(title, body, on_click))]
    # Its body is markup, in which notify-send also expands backslashes.
    return [
        program,
        "--app-name=roost",
        _ACTION,
        "--",
        title,
        html.escape(body, quote=False).replace("\\", "\\\\"),
    ]


def _toast(title: str, body: str, link: str) -> str:
    """Windows shows a toast only in the name of an installed app, so it comes in PowerShell's."""
    texts = "".join(f"<text>{html.escape(one_line(text))}</text>" for text in (title, body))
    toast = (
        f'<toast activationType="protocol" launch="{html.escape(link)}">'
        f'<visual><binding template="ToastGeneric">{texts}</binding></visual></toast>'
    )
    return (
        "$xml = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data, ContentType = WindowsRuntime]::new();"
        f"$xml.LoadXml({wsl.powershell_text(toast)});"
        "[Windows.UI.Notifications.ToastNotificationManager, Windows.UI, ContentType = WindowsRuntime]"
        f"::CreateToastNotifier('{_POWERSHELLS_ID}').Show([Windows.UI.Notifications.ToastNotification]::new($xml))"
    )


async def show_on_desktop(bench: Workbench, item: Item, environment: Mapping[str, str]) -> None:
    """Cancelling this takes the notification back, where the system can."""
    notice = notice_of(item)
    program = notifier(sys.platform, environment)
    # Windows keeps a toast's link, so that holds no token.
    on_click = f"{bench.url}{notice.path}" if program.endswith(_POWERSHELL) else _roost_web(bench.home, item)
    argv = desktop_command(program, notice, on_click)
    printed, complaint = await _run(bench, argv, environment)
    if b"--action" in complaint:  # libnotify before 0.7.10
        await _run(bench, [word for word in argv if word != _ACTION], environment)
    if printed.strip() == b"default":
        owner = bench.read.users.get(id=LOCAL_USER_ID)
        try:
            link = (await invite(bench, owner, "desk")).link(bench.url, notice.path)
        except Refusal:  # a full disk; the browser may be signed in already
            link = f"{bench.url}{notice.path}"
        if not await asyncio.to_thread(open_browser, link, environment):
            log.warning("Can't open a browser for a notification")


def _roost_web(home: Home, item: Item) -> str:
    variables = (f"{name}={value}" for name, value in home.variables().items())
    session = [item.session.id] if item.session else []
    return shlex.join(
        ["env", *variables, sys.executable, "-m", "roost", *home.staying_local(), "web", *session]
    )


async def _run(bench: Workbench, argv: list[str], environment: Mapping[str, str]) -> tuple[bytes, bytes]:
    try:
        process = await asyncio.create_subprocess_exec(
            *argv, env=environment, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, start_new_session=True
        )
    except OSError as error:
        log.warning("Can't notify with %s: %s", argv[0], error.strerror)
        return b"", b""
    ending = signal.SIGKILL  # leaves the notification on show
    try:
        output = await asyncio.wait_for(process.communicate(), bench.settings.usable()[NOTIFY_CLICK])
        if process.returncode:
            log.warning("Notifying with %s failed with status %d", argv[0], process.returncode)
        return output
    except TimeoutError:
        return b"", b""
    except asyncio.CancelledError:
        if not bench.closing.is_set():
            ending = signal.SIGINT  # notify-send then closes it
        raise
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, ending)
