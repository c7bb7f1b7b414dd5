"""Listing, setting and removing a project's variables and secrets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.masking import SHORTEST_MASKED, Mask, is_masked
from roost.model.records import Project, User
from roost.model.text import as_unicode, listed
from roost.model.variables import LARGEST_TOTAL, LARGEST_VALUE, LONGEST_NAME, NAME, FormerSecret, Variable
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.processes.environment import locates_settings
from roost.workbench.variables.values import readable_values


@dataclass(frozen=True)
class Changed:
    variables: list[Variable]
    notices: list[str] = field(default_factory=list)


def list_variables(bench: Workbench, actor: User, project: Project) -> list[Variable]:
    authorize(actor, "see", project)
    return bench.read.variables.of(project.id)


def check_variable(name: str, value: str) -> None:
    if not NAME.fullmatch(name) or len(name) > LONGEST_NAME:  # not quoted: it may be a value, misplaced
        raise Invalid("That can't name a variable.", hint="Use letters, digits and _, with no digit first.")
    if name.startswith("ROOST_") or locates_settings(name):
        raise Invalid(
            f"A project can't set {name}: roost needs it to find a session's files.",
            hint="Leave it out. An Agent can have a settings folder of its own: see `roost agents --help`.",
        )
    if "\0" in value or as_unicode(value) != value:
        raise Invalid(f"The value of {name} is not UTF-8 text.", hint="Encode it first, as with base64.")
    if len(value.encode()) > LARGEST_VALUE:
        raise Invalid(f"The value of {name} is over {LARGEST_VALUE:,} bytes.", hint="Keep it in a file.")


async def set_variables(
    bench: Workbench, actor: User, project: Project, values: Mapping[str, str], secrets: Collection[str]
) -> Changed:
    """All or none. `secrets` names those that are; any other that holds a secret's value becomes one too."""
    authorize(actor, "manage", project)
    for name, value in values.items():
        check_variable(name, value)
        if name in secrets and not value:
            raise Invalid(
                f"The value of {name} is empty.", hint=f"To remove it, run `roost secret rm {name}`."
            )
    notices = [
        f"{name} has under {SHORTEST_MASKED} characters, so it is not masked in logs and transcripts."
        for name in secrets
        if not is_masked(values[name])
    ]
    async with bench.store.write() as db:
        before = {each.name: each for each in db.variables.of(project.id)}
        were_secret = {name for name, each in before.items() if each.is_secret}
        if exposed := sorted(were_secret.intersection(values).difference(secrets)):
            raise Refusal(
                f"{exposed[0]} is a secret.",
                hint=f"Run `roost secret set {exposed[0]}`, or first `roost secret rm {exposed[0]}`.",
            )
        old = readable_values(bench, project.id)
        after = {**old, **values}
        _check_total(project, after)
        all_secrets = {*were_secret, *secrets}
        holders = _holding_a_secret(after, all_secrets)
        notices += (
            f"{name} holds the value of {held}, so it is a secret too." for name, held in holders.items()
        )
        all_secrets.update(holders)
        changed = []
        for name in {**values, **holders}:
            is_secret, value = name in all_secrets, after[name]
            if earlier := before.get(name):
                _retire(db, earlier, stays_masked=old.get(name) not in (None, value))
            stored = bench.key_file.encrypt(value) if is_secret else value
            changed.append(db.variables.add(Variable(project.id, name, is_secret, stored, bench.now())))
        announce(db, bench.now(), actor, "variables.set", project, names=[each.name for each in changed])
        for each in changed:
            _audit(bench, db, actor, project, each.name, "set", is_secret=each.is_secret)
    bench.masks.refresh()
    if all_secrets - were_secret:  # it may be, or have been, a plain variable's value
        await bench.store.erase_deleted()
    return Changed(changed, notices)


async def remove_variable(
    bench: Workbench, actor: User, project: Project, name: str, *, forget: bool
) -> None:
    """A secret's values stay masked, unless they are to be forgotten."""
    authorize(actor, "manage", project)
    async with bench.store.write() as db:
        variable = db.variables.find(project_id=project.id, name=name)
        forgotten = db.former_secrets.all(project_id=project.id, name=name) if forget else []
        if not variable and not forgotten:
            names = listed(each.name for each in db.variables.of(project.id))
            raise NotFound(
                f"{project.name} has no variable or secret named {name}.",
                hint=f"It has {names}." if names else "It has none at all.",
            )
        if variable:
            _retire(db, variable, stays_masked=not forget)
        for former in forgotten:
            db.former_secrets.remove(former)
        announce(db, bench.now(), actor, "variables.removed", project, names=[name])
        _audit(bench, db, actor, project, name, "removed", is_secret=not variable or variable.is_secret)
    bench.masks.refresh()


def _audit(
    bench: Workbench, db: Queries, actor: User, project: Project, name: str, deed: str, *, is_secret: bool
) -> None:
    kind = "secret" if is_secret else "variable"
    what = f"{deed.capitalize()} the {kind} {name} of {project.name}"
    audit(db, bench.now(), actor, f"{kind}.{deed}", project, what)


def _retire(db: Queries, variable: Variable, *, stays_masked: bool) -> None:
    db.variables.remove(variable)
    if variable.is_secret and stays_masked:
        db.former_secrets.add(FormerSecret(UNNUMBERED, variable.project_id, variable.name, variable.stored))


def _holding_a_secret(values: Mapping[str, str], secrets: Collection[str]) -> dict[str, str]:
    """By each plain variable's name, that of a secret in its value."""
    mask = Mask((name, value) for name, value in values.items() if name in secrets)
    plain = {name: mask.whole_in(value) for name, value in values.items() if name not in secrets}
    return {name: spans[0].name for name, spans in plain.items() if spans}


def _check_total(project: Project, values: Mapping[str, str]) -> None:
    if sum(len(f"{name}={value}".encode()) for name, value in values.items()) > LARGEST_TOTAL:
        raise Invalid(
            f"The variables of {project.name} would be over {LARGEST_TOTAL:,} bytes together.",
            hint="Keep the large ones in files: a process can't start with so much.",
        )
