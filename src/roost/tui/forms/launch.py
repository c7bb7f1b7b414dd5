"""Starting a session, and resuming one."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from roost.client import Client, Refusal
from roost.model.errors import NotFound
from roost.model.kubernetes_settings import RUNTIME_IMAGE
from roost.model.opening import Way
from roost.model.options import EFFORTS, Effort
from roost.tui.forms.away import CONNECT, connection_wanted
from roost.tui.ui.form import Choice, Done, Filled, Form, Words
from roost.tui.ui.words import line
from roost.wire.harnesses import Harness
from roost.wire.launches import LaunchRequest, ResumeRequest, RunRequest, Started
from roost.wire.sessions import Session

_THIS_FOLDER = ""  # no project has that name
_MODES = {"terminal": "Terminal", "chat": "Chat"}
_EFFORTS = {each: each or "usual" for each in ("", *EFFORTS)}
_PLACES = {"": "usual", "host": "Host", "sandbox": "Sandbox", "kubernetes": "Kubernetes"}
_RESUMES_IN = {"": "roost", "window": "A window"}
_OPENS_IN = {**_RESUMES_IN, "app": "The agent's app", "cloud": "The agent's cloud"}
_OPENED = {"roost": "", "window": ", in a window", "app": ", in its app", "cloud": ", in its cloud"}


def new_session(client: Client, key: str) -> Form:
    found = client.worktree(key)
    found = client.worktree(found["parent"]) if found["parent"] else found  # sessions belong to the parent
    project, worktree = found["project"], found["name"]

    def submit(filled: Filled) -> Done:
        return _launch(client, filled, {"project": project, "worktree": worktree})

    fields = [*_how_to_run(client), CONNECT]
    title, draft = f"New session in {worktree}", f"session {project} {worktree}"
    return Form(title, "start", submit, fields, draft=draft)


def new_worktree(client: Client, selected: str | None, folder: str | None) -> Form:
    """In the selected project at first, else in the one around `folder`."""
    projects = client.projects()
    around = [p["name"] for p in projects if folder and f"{folder}/".startswith(f"{p['path']}/")]
    options = {name: name for name in [*filter(None, [selected]), *around]}
    if folder and not around:
        options[_THIS_FOLDER] = f"This folder ({os.path.basename(folder) or folder})"
    options |= {each["name"]: each["name"] for each in projects}
    if not options:
        raise NotFound("There is no project yet.", hint="Open roost in a repository, or run `roost adopt`.")

    def submit(filled: Filled) -> Done:
        where: LaunchRequest = {
            "project": filled["project"] or None,
            "folder": folder,
            "name": filled["name"].strip() or None,
            "base": filled["base"].strip() or None,
            "place": filled["place"] or None,
        }
        return _launch(client, filled, where)

    fields = [
        *_how_to_run(client),
        Choice("project", "Project", options, in_a_row=True),
        Words("name", "Worktree", "named after the message"),
        Words("base", "Base", "the usual branch"),
        *([Choice("place", "Where", _PLACES, in_a_row=True)] if _has_pods(client) else []),
        CONNECT,
    ]
    return Form("New worktree", "start", submit, fields, draft="worktree")


def _has_pods(client: Client) -> bool:
    return bool(client.setting(RUNTIME_IMAGE.key)["value"])


def resume(client: Client, key: str) -> Form:
    session = client.session(key)
    own = session["agent"] or session["harness"]

    def submit(filled: Filled) -> Done:
        request = cast(ResumeRequest, _detached())
        request |= {
            "harness": filled["harness"] or None,
            "prompt": filled["prompt"] if filled["prompt"].strip() else None,
            "open": "window" if filled["open"] else None,
            "force": filled.insists,
        }
        return _started("Resumed", _telling_steps(client, filled).resume(key, **request))

    title = f"Resume #{session['number']} {session['title']}"
    if not own and not session["outside"]:
        return Form(title, "run again", submit, intro=line("The command is run again, in its worktree."))
    agents = _agents(client)
    same = agents.pop(own or "", own or "Its own agent")
    fields: list[Choice | Words] = [
        Choice("harness", "With", {"": f"{same}, as before", **agents}),
        Words("prompt", "Message", "Optional", tall=True),
        Choice("open", "Opens in", _RESUMES_IN, in_a_row=True),
    ]
    return Form(title, "resume", submit, fields, line(_what_a_resume_does(session)), draft=f"resume {key}")


def _what_a_resume_does(session: Session) -> str:
    if session["cloud"]:
        return "It goes on here, in its worktree, and roost no longer watches its cloud."
    is_live = not session["ended"] and not session["outside"]
    return "Another agent gets its history." + " It is live, so that restarts it." * is_live


def _how_to_run(client: Client) -> Sequence[Choice | Words]:
    return [
        Words("prompt", "Message", "What should the agent do?", tall=True),
        Choice("harness", "Agent", _agents(client), in_a_row=True),
        Choice("mode", "Mode", _MODES, in_a_row=True),
        Words("model", "Model", "the agent's own"),
        Choice("effort", "Effort", _EFFORTS, in_a_row=True),
        Choice("open", "Opens in", _OPENS_IN, in_a_row=True),
    ]


def _agents(client: Client) -> dict[str, str]:
    """The default Agent first. What the login shell lacks comes last, since this shell may have it."""
    harnesses = client.harnesses()
    missing = [each for each in harnesses if each["expected"] and not each["installed"]]
    return {
        **{each["name"]: each["name"] for each in client.agents() if each["enabled"]},
        **{each["name"]: each["title"] for each in harnesses if each["installed"]},
        **{each["name"]: f"{each['title']} (app)" for each in missing if _has_app(each)},
        **{each["name"]: f"{each['title']} (not found)" for each in missing if not _has_app(each)},
    }


def _has_app(harness: Harness) -> bool:
    return bool(harness["app"] and harness["app"]["found"])


def _launch(client: Client, filled: Filled, where: LaunchRequest) -> Done:
    request: LaunchRequest = {
        **where,
        **_detached(),
        "harness": filled["harness"],
        "prompt": filled["prompt"] if filled["prompt"].strip() else None,
        "model": filled["model"].strip() or None,
        "effort": cast(Effort, filled["effort"]) or None,
        "chat": filled["mode"] == "chat" or None,
        "open": cast(Way, filled["open"]) or None,
        "connect": connection_wanted(filled),
    }
    return _started("Started", _telling_steps(client, filled).launch(**request))


def _detached() -> RunRequest:
    """With this terminal's size, so that an attach has nothing to lay out anew."""
    columns, rows = os.get_terminal_size(1)
    return {"foreground": False, "columns": columns or 80, "rows": rows or 24}


def _started(verb: str, started: Started) -> Done:
    session, opened = started["session"], started["opened"]
    verb = "Queued" if opened == "roost" and not started["process"] else verb
    message = f"{verb} #{session['number']} in {session['worktree']}{_OPENED[opened]}."
    return Done(message, started["notices"], session["id"])


def _telling_steps(client: Client, filled: Filled) -> Client:
    """A client of its own, because the steps are those of a client's next call, whichever form makes it."""
    launcher = Client(client.home.folder if client.home.chosen else None)
    key = launcher.ask_for_steps()

    def follow() -> None:
        with suppress(Refusal, OSError):  # the launch itself tells what went wrong
            for steps in launcher.follow_steps(key):
                for step in steps:
                    if step["state"] == "running":
                        filled.tell(
                            " · ".join(filter(None, (step["name"], step["detail"], step["last_line"])))
                        )

    threading.Thread(target=follow, daemon=True).start()
    return launcher
