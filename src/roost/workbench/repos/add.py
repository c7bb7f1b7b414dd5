"""Giving a worktree a checkout of another project."""

from collections.abc import Mapping
from dataclasses import dataclass

from roost.model.errors import Invalid, Refusal
from roost.model.project_values import child_folder
from roost.model.records import Session, User, Worktree
from roost.model.repos import Child, clash_with
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.messages.send import send
from roost.workbench.repos.children import Joiner
from roost.workbench.repos.joining import add_lacking
from roost.workbench.repos.members import members_of, part_of, top_of
from roost.workbench.review.recipients import authors_in
from roost.workbench.setup.ready import set_up_member
from roost.workbench.worktrees.origin import find_origin
from roost.workbench.worktrees.workspace import open_workspace


@dataclass(frozen=True)
class Addition:
    project: str
    path: str | None = None  # by default, the project's name
    base: str | None = None


@dataclass(frozen=True)
class Added:
    member: Worktree
    told: list[Session]
    notices: list[str]


async def add_repo(
    bench: Workbench, actor: User, worktree: Worktree, addition: Addition, environment: Mapping[str, str]
) -> Added:
    """Members have none of their own, so one that is named stands for its parent."""
    parent, notices = top_of(bench.read, worktree), list[str]()
    authorize_steering(bench, actor, parent)
    origin = await find_origin(bench, actor, addition.project, None, notices)
    name = origin.project.name
    if parent.borrowed:
        raise Refusal(
            f"{parent.name} is a folder of your own, and roost puts no checkout there.",
            hint=f"Use a worktree of roost's, or launch with `--context {name}` to let an agent read it.",
        )
    if not origin.repository:
        raise Refusal(f"{name} is a plain folder.", hint="Run `git init` there and make a commit.")
    if origin.project.id == parent.project_id:
        raise Refusal(f"{parent.name} is itself a checkout of {name}.", hint="Name another project.")
    child = Child(name, _folder(addition.path or name), base=addition.base)
    async with open_workspace(bench, parent.id) as workspace:
        for other in members_of(bench.read, parent.id):
            part = part_of(parent, other)
            if other.project_id == origin.project.id or clash_with(child, [Child(part.name, part.folder)]):
                raise Refusal(
                    f"{parent.name} has {part.name} already, in {part.folder}/.",
                    hint=f"Choose another project or folder, or run `roost repo rm {other.name}` first.",
                )
        [member] = await add_lacking(bench, actor, workspace, [Joiner(child, origin)], environment, notices)
    await set_up_member(bench, actor, member, environment, notices)
    return Added(member, await _tell_its_agents(bench, actor, parent, child, notices), notices)


def _folder(path: str) -> str:
    try:
        return child_folder(path)
    except Invalid as fault:
        raise Invalid(f"The path {fault.message}.", fault.hint) from None


async def _tell_its_agents(
    bench: Workbench, actor: User, parent: Worktree, child: Child, notices: list[str]
) -> list[Session]:
    """The others hear of it when they are resumed."""
    text = (
        f"The folder {child.path}/ of your worktree is now a checkout of {child.name}, "
        "a git repository of its own. Work in it when your task needs that; nothing else is asked for now."
    )
    told, is_fenced = [], not bench.place_kind(parent.place).local
    if is_fenced:  # a sandbox that runs can't be shown another folder of objects
        text += " git won't work in it until you are resumed; edit its files, and roost saves them."
    for session in (each for each in authors_in(bench, parent) if each.live):
        if is_fenced:
            notices.append(
                f"The session {session.id} can edit {child.name}, but has no git there until "
                f"`roost stop {session.id}` and `roost resume {session.id}`."
            )
        try:
            await send(bench, actor, session, text, now=False)
            told.append(session)
        except Refusal as refusal:
            notices.append(f"The session {session.id} was not told. {refusal.message}")
    return told
