"""Each user's standard phrases."""

from sqlalchemy import Table, func, select

from roost.model.phrases import Phrase
from roost.store.columns import identifier, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

phrases = Table("phrases", metadata, identifier(), owner(), required("name"), required("text"))


class Phrases(Rows[Phrase]):
    table, record = phrases, Phrase

    def of(self, owner_id: str) -> list[Phrase]:
        return self._all(select(phrases).filter_by(owner_id=owner_id).order_by(func.lower(phrases.c.name)))
