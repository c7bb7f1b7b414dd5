"""The masks, in memory: the log needs one in any thread, and a transcript many times a second."""

from collections import defaultdict

from roost.model.accounts import MaskedValue
from roost.model.masking import NO_MASK, Mask
from roost.model.variables import FormerSecret, Variable
from roost.store.key_file import KeyFile
from roost.store.queries import Queries


class Masks:
    def __init__(self, read: Queries, key_file: KeyFile) -> None:
        self._read = read
        self._key_file = key_file
        self._values: dict[str, list[tuple[str, str]]] = {}  # by a project's id or a user's, with names
        self._by_ids: dict[tuple[str, ...], Mask] = {}
        self._made_from: list[FormerSecret | Variable | MaskedValue] = []
        self.of_all = NO_MASK  # for what belongs to no project
        self.refresh()

    def of(self, *ids: str) -> Mask:
        key = tuple(sorted(self._values.keys() & ids))
        if key not in self._by_ids:
            self._by_ids[key] = Mask(each for whose in key for each in self._values[whose])
        return self._by_ids[key]

    def of_worktree(self, worktree_id: str) -> Mask:
        """With its owner's secrets, its parent's and its members': a process can read the `.env` of each."""
        if not self._values or not (worktree := self._read.worktrees.find(id=worktree_id)):
            return NO_MASK
        return self.of(worktree.owner_id, *self._read.worktrees.projects_around(worktree_id))

    def refresh(self) -> None:
        """After a change, and before a secret is handed out: a key that was missing may be back."""
        secrets: list[FormerSecret | Variable | MaskedValue] = [
            *self._read.former_secrets.all(),
            *self._read.variables.secrets(),
            *self._read.masked_values.all(),
        ]
        if secrets == self._made_from:
            return
        values, self._made_from = defaultdict(list), []
        for secret in secrets:
            if (value := self._key_file.decrypt(secret.stored)) is not None:
                whose = secret.owner_id if isinstance(secret, MaskedValue) else secret.project_id
                values[whose].append((secret.name, value))
                self._made_from.append(secret)
        self._values, self._by_ids = dict(values), {}
        self.of_all = Mask(each for its in values.values() for each in its)
