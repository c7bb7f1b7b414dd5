"""The environment that a process gets, and the little of it that roost stores."""

import json
import os
import pwd
import shlex
from collections.abc import Collection, Mapping

from roost.agents.registry import HARNESSES, adapter_of
from roost.git.personal import author_in
from roost.model.errors import Refusal
from roost.model.records import KeptEnvironment, Project, Session
from roost.model.settings import PROBE_TIMEOUT
from roost.places.place import Place
from roost.workbench.accounts.environments import callers_of
from roost.workbench.bench import Workbench
from roost.workbench.homes.dotfiles import lay_dotfiles
from roost.workbench.profiles import variables_of
from roost.workbench.variables.values import chosen_author, git_identity, values_of
from roost.workbench.worktrees.workspace import Workspace

_MARK = "roost-environment:"


def kept_part(environment: Mapping[str, str]) -> KeptEnvironment:
    kept = (
        name for name in environment if name == "PATH" or name.startswith("XDG_") or locates_settings(name)
    )
    values = {name: environment[name] for name in kept}
    return KeptEnvironment(tuple(sorted(environment)), values)


async def for_process(
    bench: Workbench,
    workspace: Workspace,
    callers: Mapping[str, str],
    folder: str,
    session: Session | None = None,
    own: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """What any process of a worktree gets. `own` are variables for it alone."""
    project, place = workspace.project, workspace.place
    callers = callers_of(bench, workspace.worktree.owner_id, callers)
    if not place.local:
        await lay_dotfiles(bench, workspace, callers)
    if place.local or not workspace.checkouts:
        author = author_in(callers) or chosen_author(bench, project.id)
    else:  # git finds none of the user's settings there
        author = await git_identity(bench, project.id, workspace.checkouts[0].git_dir, callers)
    of_its_agent = variables_of(bench, session) if session else {}
    whole = in_place(bench, project, place, callers, {**author, **of_its_agent, **(own or {})})
    if whole.get("TERM", "dumb") == "dumb":  # launched by a script; whoever attaches has a real terminal
        whole["TERM"] = "xterm-256color"
    whole.pop("ROOST_SESSION", None)
    ours = {"PWD": folder, "ROOST_WORKTREE": workspace.worktree.name}
    return whole | ours | ({"ROOST_SESSION": session.id} if session else {})


def in_place(
    bench: Workbench, project: Project, place: Place, callers: Mapping[str, str], own: Mapping[str, str]
) -> dict[str, str]:
    """The part of that which needs no worktree, and is enough to ask a harness whether it is signed in."""
    return {**place.environment(callers), **values_of(bench, project), **own}


async def environment_to_resume(
    bench: Workbench, session: Session, callers: Mapping[str, str] | None, supplied: Collection[str] = ()
) -> Mapping[str, str]:
    """The caller's, but with the session's own folders of settings: its conversation is in them.

    `supplied` names variables that are added afterwards, and so are not missing.
    """
    if personal := callers_of(bench, session.owner_id, None):
        return personal
    kept = session.environment
    remembered = bench.environments.get(session.id)
    if callers is not None and session.outside and not session.conversation:
        environment = dict(callers)
    elif callers is None:
        environment = dict(remembered or {**await login_environment(bench), **kept.values})
    else:
        environment = {name: value for name, value in callers.items() if not locates_settings(name)}
        environment |= {name: value for name, value in kept.values.items() if locates_settings(name)}

    harness = adapter_of(session.harness) if session.harness else None
    had = [name for name in harness.facts.provider_variables if name in kept.names] if harness else []
    supplied = {*supplied, *(each.name for each in bench.read.variables.of(session.project_id))}
    if callers is None and (missing := [name for name in had if name not in {*environment, *supplied}]):
        raise Refusal(
            f"The session {session.id} was launched with {', '.join(missing)}, which roost does not store.",
            hint=f"Run `roost resume {session.id}` in a shell that has it.",
        )
    return environment


async def environment_for_errands(
    bench: Workbench, worktree_id: str, callers: Mapping[str, str] | None
) -> Mapping[str, str]:
    """The caller's; else that of the worktree's latest session, as far as roost still has it."""
    if callers := callers_of(bench, bench.read.worktrees.get(id=worktree_id).owner_id, callers):
        return callers
    sessions = bench.read.sessions.of(worktree_id)
    if remembered := next(filter(None, (bench.environments.get(each.id) for each in sessions)), None):
        return remembered
    return {**await login_environment(bench), **(sessions[0].environment.values if sessions else {})}


async def environment_of(
    bench: Workbench, user_id: str, given: Mapping[str, str] | None = None
) -> Mapping[str, str]:
    """For what a user does outside any worktree."""
    return callers_of(bench, user_id, given) or await login_environment(bench)


async def login_environment(bench: Workbench) -> Mapping[str, str]:
    """Only for the server's own user: their login shell's, under that of the last `roost web`."""
    login, desk = await _of_the_login_shell(bench), bench.desk_environment
    # Both, so that an agent that was installed since is found.
    folders = (folder for each in (desk, login) for folder in each.get("PATH", "").split(os.pathsep))
    return {**login, **desk, "PATH": os.pathsep.join(dict.fromkeys(filter(None, folders)))}


async def _of_the_login_shell(bench: Workbench) -> Mapping[str, str]:
    """An interactive one if that answers: nvm and most installers write to files that only those read."""
    place, user = bench.host, pwd.getpwuid(os.getuid())
    seed = {"HOME": os.environ.get("HOME", user.pw_dir), "USER": user.pw_name, "PATH": os.defpath}
    seed["SHELL"] = os.environ.get("SHELL") or user.pw_shell
    script = f"import json, os; print(); print({_MARK!r} + json.dumps(dict(os.environ)))"
    command = shlex.join([place.python, "-I", "-S", "-c", script])

    async def ask(*flags: str) -> Mapping[str, str] | None:
        _, printed, _ = await place.steward.run(
            [seed["SHELL"], *flags, "-c", command],
            folder="/",
            environment=seed,
            timeout=bench.settings.usable()[PROBE_TIMEOUT],
        )
        lines = printed.splitlines()  # profiles print things too
        return next((json.loads(line.removeprefix(_MARK)) for line in lines if line.startswith(_MARK)), None)

    return await ask("-l", "-i") or await ask("-l") or seed


def locates_settings(name: str) -> bool:
    of_a_harness = any(name in harness.facts.config_variables for harness in HARNESSES.values())
    return name == "HOME" or (name.startswith("XDG_") and name.endswith(("_HOME", "_DIRS"))) or of_a_harness
