"""The user's notes on a plan. They wait until they are submitted as one batch."""

import re

from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.proposals import Annotation
from roost.model.records import Session, User, new_id
from roost.store.queries import Queries
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.proposals.plans import file_of, plan_now
from roost.workbench.proposals.standing import ready_for
from roost.workbench.proposals.texts import tidy_text

_MOST_PENDING = 200


async def add_note(
    bench: Workbench,
    actor: User,
    session: Session,
    text: str,
    file: str | None,
    line: int | None,
    quote: str | None,
) -> Annotation:
    """A quote is enough to find its file and line by, and a line to find its quote by."""
    proposal = ready_for(bench, actor, session, "note").proposal
    text, quote = _checked(text), tidy_text(quote, "quote") or None
    plan = await plan_now(bench, proposal)
    files, file = plan.files, file and file_of(plan, file)
    if line is not None:
        lines = files[file].split("\n") if file else []
        if not 0 < line <= len(lines):
            raise Invalid(
                f"{file or 'A note with no file'} has no line {line}.", hint="Name one that it has."
            )
        quote = quote or tidy_text(lines[line - 1], "line") or None
    elif quote:
        file, line = _where(quote, {file: files[file]} if file else files)
    async with bench.store.write() as db:
        if len(db.annotations.of(session.id, round=None)) >= _MOST_PENDING:
            raise Refusal(f"{_MOST_PENDING} notes are waiting.", hint="Submit them first.")
        note = Annotation(new_id(), session.id, actor.id, text, bench.now(), file or None, line, quote)
        announce(db, bench.now(), actor, "proposal.noted", session, note=note.id)
        return db.annotations.add(note)


async def edit_note(bench: Workbench, actor: User, session: Session, note_id: str, text: str) -> Annotation:
    authorize_in(bench, actor, "change", session.project_id)
    async with bench.store.write() as db:
        note = db.annotations.change(_pending(bench, db, actor, session, note_id), text=_checked(text))
        announce(db, bench.now(), actor, "proposal.note_edited", session, note=note.id)
        return note


async def remove_note(bench: Workbench, actor: User, session: Session, note_id: str) -> Annotation:
    authorize_in(bench, actor, "change", session.project_id)
    async with bench.store.write() as db:
        db.annotations.remove(note := _pending(bench, db, actor, session, note_id))
        announce(db, bench.now(), actor, "proposal.note_removed", session, note=note.id)
        return note


def _where(quote: str, files: dict[str, str]) -> tuple[str, int]:
    """Text that was selected on a page has lost its Markdown marks and line breaks."""
    letters = re.findall(r"[^\W_]", quote)[:200]  # and not words: Chinese has marks within them
    pattern = re.compile(r"[\W_]*".join(letters) or re.escape(quote))
    for path, text in files.items():
        if found := pattern.search(text):
            return path, text.count("\n", 0, found.start()) + 1
    where = next(iter(files)) if len(files) == 1 else "The plan"
    raise NotFound(f"{where} doesn't have the quoted text.", hint="Quote it as it stands, or name its line.")


def _checked(text: str) -> str:
    if not (text := tidy_text(text, "note")):
        raise Invalid("The note is empty.", hint="Say what should change.")
    return text


def _pending(bench: Workbench, db: Queries, actor: User, session: Session, note_id: str) -> Annotation:
    if not (note := db.annotations.find(session_id=session.id, id=note_id)):
        raise NotFound(f"There is no note {note_id}.", hint=f"`roost proposal show {session.id}` lists them.")
    if note.owner_id != actor.id:
        authorize_steering(bench, actor, session)
    if note.round is not None:
        raise Refusal("That note has been submitted.", hint="Write another.")
    return note
