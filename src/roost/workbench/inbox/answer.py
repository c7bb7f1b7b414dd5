"""Settling what a session waits for, without attaching."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from roost.model.activity import Waiting
from roost.model.errors import Invalid, Refusal
from roost.model.exchanges import Question
from roost.model.inbox_items import item_for_project_file
from roost.model.intents import Answer, Keys
from roost.model.records import Session, User
from roost.model.settings import EFFECT_WAIT
from roost.model.text import as_unicode, listed
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.events import announce, until
from roost.workbench.happenings import IN_ROOST, answer_question
from roost.workbench.inbox.requests import decide
from roost.workbench.messages.insist import insist
from roost.workbench.messages.queueing import queue, stir
from roost.workbench.messages.send import see_off, send
from roost.workbench.minding.ledger import change_minding
from roost.workbench.references import find_session
from roost.workbench.tools.asking import is_awaited
from roost.workbench.transcripts.outline import note_answer

_ITEM_OF_A_SESSION = re.compile(r"(?P<session>\w+)-(?P<sort>[whnm])(?P<number>\d+)")


@dataclass(frozen=True)
class Answered:
    summary: str
    session: Session | None


async def answer(
    bench: Workbench,
    actor: User,
    reference: str | None,
    folder: str | None,
    given: Answer,
    environment: Mapping[str, str] | None,
) -> Answered:
    """`reference` names a session, or an item of the inbox: then nothing else that came since is answered."""
    if not given.decision and not (given.text or "").strip():
        raise Invalid("There is no answer.", hint="Give its text, or --allow, --always or --deny.")
    request = bench.read.requests.find(id=reference)
    if request and request.project_id in visible_projects(bench, actor):
        return Answered(*await decide(bench, actor, request, given, environment))
    _require_no_project_file(bench, actor, reference)
    session, is_its_wait = _session_meant(bench, actor, reference, folder)
    authorize_steering(bench, actor, session)
    waiting = session.wait.waiting if session.wait else None
    kind = waiting.kind if waiting else None
    if waiting and waiting == session.course.question and not given.decision:
        summary = await _answer_question(
            bench, actor, bench.read.questions.pending(session_id=session.id)[0], given
        )
    elif (
        kind != "permission"
        and not is_its_wait
        and given.decision
        and (requests := bench.read.requests.pending(session_id=session.id))
    ):
        if len(requests) > 1:
            raise Refusal(
                f"{session.id} has several requests.", hint=f"Name one of {listed(r.id for r in requests)}."
            )
        return Answered(*await decide(bench, actor, requests[0], given, environment))
    elif waiting and kind in ("permission", "question") and not session.live and session.chat:
        text = _as_a_message(session, waiting, given)

        def as_no_conversation(db: Queries) -> None:
            change_minding(db, session.id, is_with_user=session.course.minding.is_with_user)

        await send(
            bench, actor, session, text, now=False, environment=environment, with_message=as_no_conversation
        )
        summary = "Its agent had been stopped, so it gets that as a message"
    elif kind in ("permission", "question") and waiting != session.course.question:
        async with bench.lock(f"answering {session.id}"):  # the holder would drop a second in silence
            summary = await _answer_the_harness(bench, actor, session, given)
    elif (
        kind in ("turn_ended", "input") and given.text and not given.decision and session.stage != "finished"
    ):
        message = await send(bench, actor, session, given.text, now=False, environment=environment)
        summary = f"Sent it as a message, which is {message.state.replace('sending', 'queued')}"
    else:
        raise _nothing_to_answer(session, given)
    return Answered(summary, bench.read.sessions.get(id=session.id))


def _require_no_project_file(bench: Workbench, actor: User, reference: str | None) -> None:
    projects = visible_projects(bench, actor)
    for seen in bench.read.sightings.with_questions(list(projects)):
        project = projects[seen.project_id]
        if reference == item_for_project_file(project, seen).id:
            raise Refusal(
                "A roost.toml is read before it is approved.", f"Run `roost trust --project {project.name}`."
            )


def _session_meant(
    bench: Workbench, actor: User, reference: str | None, folder: str | None
) -> tuple[Session, bool]:
    """And whether it is the item of its wait that was named."""
    item = _ITEM_OF_A_SESSION.fullmatch(reference or "")
    if not item or not bench.read.sessions.find(id=item["session"]):
        return find_session(bench, actor, reference, folder), False
    session = find_session(bench, actor, item["session"])
    if item["sort"] != "w":
        raise Refusal(
            "That item is no question or permission.",
            hint=f"Reply with `roost send {session.id} TEXT`, or to a report with `roost task answer`.",
        )
    if str(session.wait.spell if session.wait else session.course.spell) != item["number"]:
        raise Refusal("That is no longer what the session waits for.", hint="See `roost inbox` again.")
    return session, True


async def _answer_question(bench: Workbench, actor: User, question: Question, given: Answer) -> str:
    async with bench.store.write() as db:
        if db.questions.get(id=question.id).state != "pending":
            raise Refusal("That question has just been settled.", hint="See `roost inbox` again.")
        session = answer_question(db, bench.now(), actor, question, as_unicode(given.text or ""), IN_ROOST)
        question = db.questions.get(id=question.id)
        # An agent may stop waiting, or be interrupted. Then the answer must reach it another way.
        message = None
        if session.live and not is_awaited(bench, session, question):
            message = queue(bench, db, actor, session, question.answer_as_message(), now=False)
    if message:
        await see_off(bench, message)
    return f"Answered: {question.text}"


def _as_a_message(session: Session, waiting: Waiting, given: Answer) -> str:
    """A dialog ends with its process, so the harness may ask for the permission again."""
    if waiting.kind == "question":
        if given.decision:
            raise Invalid(f"{session.id} asks a question: {waiting.reason}", hint="Give the answer as text.")
        return f"You asked: {waiting.reason}\n\nThe user's answer: {given.text}"
    if not given.decision:
        raise Invalid(
            f"{session.id} asks for permission: {waiting.reason}.", hint="Give --allow, --always or --deny."
        )
    verdict = "denies it" if given.decision == "deny" else "allows it, so try it again"
    return f"You asked for permission: {waiting.reason}\n\nThe user {verdict}. {given.text or ''}".strip()


async def _answer_the_harness(bench: Workbench, actor: User, session: Session, given: Answer) -> str:
    waiting = session.status.waiting
    assert waiting
    if waiting.kind == "permission" and not given.decision:
        raise Invalid(
            f"{session.id} asks for permission: {waiting.reason}.", hint="Give --allow, --always or --deny."
        )

    def has_moved_on() -> bool:
        return bench.read.sessions.get(id=session.id).course.spell != session.course.spell

    key = f"answer-{session.course.spell}"
    if not (delivery := await insist(bench, session, key, lambda reader: reader.answer(given), has_moved_on)):
        raise Refusal(
            "Nothing was answered, since the agent no longer shows that dialog.",
            hint="See `roost inbox` again, or attach.",
        )
    async with bench.store.write() as db:
        announce(
            db, bench.now(), actor, "session.answered", session, decision=given.decision, text=given.text
        )
        note_answer(db, session, given)
        if isinstance(delivery, Keys) and delivery.then_say and delivery.then_say.strip():
            queue(bench, db, actor, session, delivery.then_say, now=False)
    stir(bench, session)
    await until(bench, has_moved_on, bench.settings.usable()[EFFECT_WAIT])
    verbs = {"allow": "Allowed", "always": "Always allowed", "deny": "Denied", None: "Answered"}
    return f"{verbs[given.decision]}: {waiting.reason}"


def _nothing_to_answer(session: Session, given: Answer) -> Refusal:
    key, waiting = session.id, session.status.waiting
    if waiting and waiting.kind == "question":
        return Invalid(f"{key} asks a question: {waiting.reason}", hint="Give the answer as text.")
    if session.stage == "finished" and session.task_id and given.text:
        return Refusal(f"The session {key} has handed back.", hint="Reply with `roost task answer KEY TEXT`.")
    if waiting and waiting.kind not in ("turn_ended", "input"):
        return Refusal(
            f"{key} waits for something that `answer` can't settle: {waiting.reason}",
            f"Run `roost attach {key}`.",
        )
    return Refusal(
        f"The session {key} has no question or permission open.",
        f"For a message, use `roost send {key} TEXT`.",
    )
