"""How each worktree was last set up."""

from sqlalchemy import Column, Float, Index, Table, Text, select

from roost.model.setups import SetupRun, SetupState
from roost.store.columns import Json, key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata

setups = Table(
    "setups",
    metadata,
    key_link("worktree_id", "worktrees"),
    required("state"),
    required("at", Float),
    Column("command", Text),
    required("copied", Json(tuple[str, ...])),
    Column("locks", Json(dict[str, str])),
    Column("process_id", Text),
    Column("problem", Text),
    required("unmatched", Json(tuple[str, ...])),
    Index("setups_by_state", "state"),
)


class Setups(Rows[SetupRun]):
    table, record = setups, SetupRun

    def in_state(self, state: SetupState) -> list[SetupRun]:
        return self._all(select(setups).filter_by(state=state))

    def put(self, run: SetupRun) -> None:
        self.remove(run)
        self.add(run)
