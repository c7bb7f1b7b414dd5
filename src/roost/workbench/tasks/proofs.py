"""The commands that judge a task's Done-when items."""

from collections.abc import Mapping
from dataclasses import replace

from roost.model.errors import Invalid, Refusal
from roost.model.records import User
from roost.model.tasks import Details, Proof
from roost.model.text import as_unicode
from roost.workbench.events import Doer


def with_proofs(doer: Doer, details: Details, before: Details, commands: Mapping[int, str]) -> Details:
    """`commands` are by the item's number, and an empty one removes. Otherwise a proof follows its item."""
    runs = {proof.item: proof.run for proof in before.proofs}
    for number, command in commands.items():
        if not 1 <= number <= len(details.done_when):
            raise Invalid(
                f"There is no Done-when item {number}: the task has {len(details.done_when)}.",
                hint="Give an item's number, from 1. --done-when adds items.",
            )
        if "\0" in command:
            raise Invalid("A command can't hold a NUL character.", hint="Remove it.")
        runs[details.done_when[number - 1]] = as_unicode(command).strip()
    proofs = tuple(Proof(item, runs[item]) for item in dict.fromkeys(details.done_when) if runs.get(item))
    if not isinstance(doer, User) and set(proofs) != set(before.proofs):
        raise Refusal(
            "Only the user gives a Done-when item a command, or takes one away.",
            hint="Say what should change with report_progress.",
        )
    return replace(details, proofs=proofs)
