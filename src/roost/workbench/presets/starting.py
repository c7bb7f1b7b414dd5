"""From a filled-in form to a session, a proposal or a review. A preview and a start take the same path."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from roost.model.errors import Invalid, Refusal
from roost.model.opening import Way
from roost.model.presets.form import missing_in, require_inert, values_for
from roost.model.presets.records import Field, Preset, Value
from roost.model.records import User, Worktree
from roost.model.scope import Scope
from roost.model.text import listed, one_line, title_from
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.installed import usual_agent
from roost.workbench.opening.ways import open_session
from roost.workbench.presets.finding import find_preset
from roost.workbench.presets.needs import Need, needs_of
from roost.workbench.proposals import start as proposals
from roost.workbench.review import reviewer
from roost.workbench.scope.grants import grants_of
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.vaults.find import vault_named
from roost.workbench.worktrees.base import find_base
from roost.workbench.worktrees.find import has_name, no_such_worktree
from roost.workbench.worktrees.origin import Origin, find_origin
from roost.workbench.worktrees.wish import Wish

_LONGEST_SUBJECT = 100


@dataclass(frozen=True)
class Prepared:
    text: str  # the agent's first message
    missing: list[Field]
    needs: list[Need]
    notices: list[str]
    start: Callable[[str], Awaitable[Started]] | None = None  # takes the agent; None while a need is unmet
    suits_an_app: bool = False

    @property
    def obstacle(self) -> Refusal | None:
        if self.missing:
            flags = " ".join(f"--set {field.name}=…" for field in self.missing)
            names = listed(field.name for field in self.missing)
            return Invalid(f"The form lacks {names}.", hint=f"Fill that in ({flags}).")
        return next((need.problem for need in self.needs if need.problem), None)


async def start_preset(
    bench: Workbench,
    actor: User,
    reference: str,
    given: Mapping[str, Value],
    request: Request,
    previewed: str | None,
) -> Started:
    prepared = await prepare(bench, actor, reference, given, request)
    if obstacle := prepared.obstacle:
        raise obstacle
    if previewed not in (None, prepared.text):
        raise Refusal("The prompt has changed since you saw it.", hint="Read it again, then start.")
    assert prepared.start
    started = await prepared.start(
        request.harness or await usual_agent(bench, actor, apps=prepared.suits_an_app)
    )
    return replace(started, notices=[*prepared.notices, *started.notices])


async def prepare(
    bench: Workbench, actor: User, reference: str, given: Mapping[str, Value], request: Request
) -> Prepared:
    """`request` has what the user chose beside the form. The form may be unfinished."""
    if request.prompt:
        raise Invalid("A preset has its own prompt.", hint="Fill in its form, and leave the prompt out.")
    notices: list[str] = []
    origin = await find_origin(bench, actor, request.project, request.folder, notices)
    found = await find_preset(bench, actor, origin.project, reference)
    if isinstance(preset := found.preset, Refusal):
        raise preset
    if not found.enabled:
        hint = f"Switch it on (`roost preset on {found.reference}`)."
        raise Refusal(f"The preset {found.reference} is switched off.", hint)

    _require_its_way(preset, request.open)

    flagged = {field.name: getattr(request.wish, field.role) for field in preset.fields if field.role}
    values = values_for(preset, {name: value for name, value in flagged.items() if value} | dict(given))
    request = await _filled_in(bench, actor, origin, preset, values, request)
    if found.is_foreign:
        texts = [field for field in preset.fields if field.type in ("text", "long-text")]
        filled_in, defaults = (
            [str(values[each.name]) for each in texts],
            [str(each.default) for each in texts],
        )
        require_inert(request.prompt or "", filled_in, defaults)
    needs = await needs_of(bench, actor, preset, values, origin, edits=request.readonly is False)
    if preset.starts == "review":
        refusal = Invalid("Nothing is chosen to review.", hint="Choose a worktree or a branch (--set).")
        needs.append(
            Need("A change to review", None if request.wish.worktree or request.wish.branch else refusal)
        )
    prepared = Prepared(request.prompt or "", missing_in(preset, values), needs, notices)
    if any(need.problem for need in needs):
        return prepared

    if preset.starts == "proposal":
        idea = _idea_of(preset, request)
        text, _ = await proposals.preview(bench, actor, idea)
        return replace(prepared, text=text, start=partial(_propose, bench, actor, idea, request))
    if preset.starts == "review":
        request = await _as_review(bench, actor, origin, request)
    elif preset.needs.readonly:
        request = replace(request, readonly=True)
    request = replace(request, why=request.why or f"It was started from the preset {found.id}")
    return replace(
        prepared,
        text=request.prompt or "",
        start=lambda agent: open_session(bench, actor, replace(request, harness=agent)),
        suits_an_app=not request.readonly,
    )


def _require_its_way(preset: Preset, way: Way | None) -> None:
    if not way or way in preset.ways:
        return
    if preset.starts == "proposal":
        raise Invalid(
            "roost leads a proposal through its stages, so it runs there.", hint="Leave out --open."
        )
    raise Invalid(
        f"{preset.title} is read-only, and roost can't hold a desktop app or a cloud to that.",
        hint="Open it in roost or in a window (--open).",
    )


async def _filled_in(
    bench: Workbench,
    actor: User,
    origin: Origin,
    preset: Preset,
    values: Mapping[str, Value],
    request: Request,
) -> Request:
    words: dict[str, Value] = {**values, "project": one_line(origin.project.name)}
    scope = request.scope
    for field in preset.fields:
        if field.type == "vault":
            vault = vault_named(bench, actor, str(values[field.name])) if values[field.name] else None
            words |= {
                field.name: vault.name if vault else "",
                f"{field.name}.path": vault.path if vault else "",
            }
            scope = _with_vault(scope, vault.name, editable=field.editable) if vault else scope
    await grants_of(bench, actor, origin.project, scope)
    subject = preset.subject and title_from(preset.subject.filled(words), _LONGEST_SUBJECT)
    return replace(
        request,
        prompt=preset.prompt.filled(words) or None,
        title=request.title or one_line(subject or "") or None,
        scope=scope,
        wish=await _wish_of(bench, origin, preset, values, request.wish),
    )


def _with_vault(scope: Scope, name: str, *, editable: bool) -> Scope:
    return replace(
        scope,
        vaults=tuple(dict.fromkeys((*scope.vaults, name))),
        editable=tuple(dict.fromkeys((*scope.editable, *[name] * editable))),
    )


async def _wish_of(
    bench: Workbench, origin: Origin, preset: Preset, values: Mapping[str, Value], wish: Wish
) -> Wish:
    chosen = {field.role: str(values[field.name]) for field in preset.fields if values[field.name]}
    worktree, branch, base = (chosen.get(role) for role in ("worktree", "branch", "base"))
    if worktree and branch:
        raise Invalid("Both a worktree and a branch are chosen.", hint="Keep one of them.")
    if worktree:
        _worktree_named(bench, origin, worktree)
    for name in filter(None, (branch, base)) if origin.repository else ():
        await asyncio.to_thread(find_base, origin, name)
    return replace(
        wish, worktree=worktree or wish.worktree, branch=branch or wish.branch, base=base or wish.base
    )


def _worktree_named(bench: Workbench, origin: Origin, name: str) -> Worktree:
    worktrees = bench.read.worktrees.ready([origin.project.id])
    if found := next((each for each in worktrees if has_name(each, name)), None):
        return found
    raise no_such_worktree(name, worktrees)


async def _as_review(bench: Workbench, actor: User, origin: Origin, request: Request) -> Request:
    if not (name := request.wish.worktree):
        return await reviewer.review_of_branch(origin, request)
    if request.wish.base:
        raise Invalid("A worktree is compared with its own base.", hint="Leave the base out.")
    return await reviewer.review_of(bench, actor, _worktree_named(bench, origin, name), request)


def _idea_of(preset: Preset, request: Request) -> proposals.Idea:
    wish, options = request.wish, request.options
    unfit = {"--name": wish.name, "--branch": wish.branch, "--pr": wish.pr, "--readonly": request.readonly}
    unfit |= {"--terminal": request.chat is False, "--foreground": request.foreground, "--land": options.land}
    if flags := [flag for flag, value in unfit.items() if value]:
        raise Invalid(f"A proposal doesn't take {listed(flags)}.", hint="Leave that out.")
    name = request.title or ("" if preset.subject else preset.title)
    return proposals.Idea(name, request.prompt or "", request.project, request.folder, scope=request.scope)


async def _propose(
    bench: Workbench, actor: User, idea: proposals.Idea, request: Request, agent: str
) -> Started:
    setup = proposals.Setup(agent, {}, request.options, request.images, request.wish, request.environment)
    standing, notices = await proposals.start_proposal(bench, actor, idea, setup)
    process = bench.read.processes.of(standing.session.id)[-1]
    return Started(session=standing.session, process=process, leashed=False, notices=notices)
