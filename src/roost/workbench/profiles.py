"""The user's Agents."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from roost.agents.registry import harness_named
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.profiles import DEFAULT, Profile
from roost.model.records import Session, User
from roost.model.tasks import THE_USER
from roost.model.text import listed, one_line
from roost.model.transcript import storable
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench

_NAME = re.compile(r"\w[\w.-]{0,39}")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LONGEST_AVATAR = 16  # characters; one emoji can take ten


@dataclass(frozen=True)
class Edit:
    own: Mapping[str, Any] = field(default_factory=dict)  # fields of the profile
    options: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, str | None] = field(default_factory=dict)  # None removes one


def list_profiles(bench: Workbench, actor: User) -> list[Profile]:
    authorize(actor, "see", None)
    return bench.read.profiles.of(actor.id)


def find_profile(bench: Workbench, actor: User, name: str) -> Profile:
    profiles = list_profiles(bench, actor)
    if found := _among(profiles, name):
        return found
    hint = (
        f"Choose one of {listed(p.name for p in profiles)}."
        if profiles
        else "Add one with `roost agents add`."
    )
    raise NotFound(
        "There is no default Agent." if name == DEFAULT else f"There is no Agent named {name}.", hint
    )


def agent_named(bench: Workbench, actor: User, name: str) -> tuple[str, Profile | None]:
    """The harness that a name stands for, and the Agent, if it is one's name."""
    profiles = bench.read.profiles.of(actor.id)
    if name != DEFAULT and not _among(profiles, name):
        try:
            return harness_named(name, bench.settings.usable()).facts.name, None
        except NotFound as missing:
            ours = f" Your Agents are {listed(p.name for p in profiles)}." if profiles else ""
            raise NotFound(missing.message, missing.hint + ours) from None
    if not (profile := find_profile(bench, actor, name)).enabled:
        raise Refusal(
            f"The Agent {profile.name} is switched off.",
            hint=f"Run `roost agents edit {profile.name} --enable`.",
        )
    return harness_named(profile.harness, bench.settings.usable()).facts.name, profile


def variables_of(bench: Workbench, session: Session) -> Mapping[str, str]:
    """As its Agent has them now, since a session stores no values."""
    profile = bench.read.profiles.find(owner_id=session.owner_id, name=session.agent)
    return profile.variables if profile else {}


async def add_profile(bench: Workbench, actor: User, name: str, edit: Edit) -> Profile:
    authorize(actor, "change", None)
    _check_name(bench, name)
    if "harness" not in edit.own:
        raise Invalid("An Agent needs a harness.", hint="Name one, as in --harness claude.")
    async with bench.store.write() as db:
        if _among(db.profiles.of(actor.id), name):
            raise Refusal(
                f"There is an Agent named {name}.", hint=f"Change it with `roost agents edit {name}`."
            )
        db.profiles.add(profile := _edited(bench, Profile(actor.id, name, edit.own["harness"]), edit))
        return _with_one_default(db, profile)


async def edit_profile(bench: Workbench, actor: User, name: str, edit: Edit) -> Profile:
    """Sessions that it has launched keep their options."""
    authorize(actor, "change", None)
    async with bench.store.write() as db:
        profile = _edited(bench, find_profile(bench, actor, name), edit)
        db.profiles.change(profile, **{each.name: getattr(profile, each.name) for each in fields(profile)})
        return _with_one_default(db, profile)


async def remove_profile(bench: Workbench, actor: User, name: str) -> Profile:
    authorize(actor, "change", None)
    async with bench.store.write() as db:
        db.profiles.remove(profile := find_profile(bench, actor, name))
        _with_one_default(db, replace(profile, is_default=False))
    return profile


def _among(profiles: list[Profile], name: str) -> Profile | None:
    return next(
        (p for p in profiles if p.name.casefold() == name.casefold() or (name == DEFAULT and p.is_default)),
        None,
    )


def _check_name(bench: Workbench, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Invalid(f"{name!r} can't name an Agent.", hint="Use up to 40 letters, digits, dots and dashes.")
    if name.lower() not in (DEFAULT, THE_USER):
        try:
            harness_named(name.lower(), bench.settings.usable())
        except NotFound:
            return
    raise Invalid(f"The name {name} has a meaning of its own.", hint=f"Choose another, such as my-{name}.")


def _edited(bench: Workbench, profile: Profile, edit: Edit) -> Profile:
    variables = {
        name: value for name, value in {**profile.variables, **edit.variables}.items() if value is not None
    }
    options = replace(profile.options, **edit.options)
    edited: Profile = storable(replace(profile, **edit.own, options=options, variables=variables))
    if "harness" in edit.own:
        harness_named(edited.harness, bench.settings.checked())
    for name, value in variables.items():
        if not _VARIABLE.fullmatch(name) or "\0" in value:
            raise Invalid(f"{name!r} can't be set as a variable.", hint="Write it as NAME=VALUE.")
    if len(edited.avatar) > _LONGEST_AVATAR or one_line(edited.avatar) != edited.avatar:
        raise Invalid("That is no avatar.", hint="Give an emoji or a few letters.")
    if edit.own.get("is_default") and not edited.enabled:
        raise Invalid("The default Agent can't be one that is switched off.", hint="Add --enable.")
    return edited


def _with_one_default(db: Queries, changed: Profile) -> Profile:
    """One of those that are enabled is always the default."""
    profiles = db.profiles.of(changed.owner_id)
    candidates = [changed] * changed.is_default + profiles
    chosen = next((each.name for each in candidates if each.enabled), None)
    for each in profiles:
        db.profiles.change(each, is_default=each.name == chosen)
    return replace(changed, is_default=changed.name == chosen)
