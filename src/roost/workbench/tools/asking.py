"""ask_user."""

import json
from collections import Counter

from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.exchanges import Question
from roost.model.records import Session, new_id
from roost.model.settings import ASK_WAIT, QUESTION_LIFE
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import announce, until
from roost.workbench.happenings import show_question
from roost.workbench.tools.arguments import AskUser
from roost.workbench.tools.call import Call, Result, id_of_call


async def ask_user(call: Call, given: AskUser) -> Result:
    """Only poses the question. `answer_to` waits, which must not hold up the caller's journal."""
    bench = call.bench
    if given.ask:
        return await _go_on_waiting(call, given, given.ask.strip())
    if not (text := (given.question or "").strip()):
        raise Invalid("There is no question.", hint="Give `question`, or `ask` to go on waiting for one.")
    key = call.session(given).id

    def effect(db: Queries) -> Result:
        if db.sessions.get(id=key).status.ended:
            raise Refusal("This session has ended, so no answer could reach it.", hint="Resume it first.")
        if same := db.questions.pending(session_id=key, text=text):
            return {"ask": same[0].id}
        now = bench.now()
        expires_at = now + bench.settings.usable()[QUESTION_LIFE]
        question = db.questions.add(
            Question(new_id(), key, text, tuple(given.choices), "pending", now, expires_at)
        )
        announce(db, now, "agent", "question.asked", db.sessions.get(id=key), question=question.id, text=text)
        show_question(db, now, "agent", key, "")
        return {"ask": question.id}

    return await call.commit(effect)


async def answer_to(bench: Workbench, key: str) -> Result:
    def question() -> Question:
        return bench.read.questions.get(id=key)

    bench.awaited_questions[key] += 1
    try:
        patience = bench.settings.usable()[ASK_WAIT]
        await until(bench, lambda: question().state != "pending" or bench.closing.is_set(), patience)
    finally:
        bench.awaited_questions -= Counter([key])
    match question().state:
        case "answered":
            return {"status": "answered", "answer": question().answer}
        case "pending":
            return {
                "status": "pending",
                "ask": key,
                "next": f'No answer yet. Call ask_user with ask "{key}" to wait on.',
            }
        case state:
            advice = "No answer will come. Hand back as blocked with finish_task, and put it in `questions`."
            return {"status": state, "next": advice}


def is_awaited(bench: Workbench, session: Session, question: Question) -> bool:
    """Whether an answer would reach a launched agent as the result of a call."""
    process_id = session.process_id or ""
    if question.id not in bench.awaited_questions or not (followed := bench.followed.get(process_id)):
        return False
    made = (bench.read.tool_results.find(call=id_of_call(process_id, entry)) for entry in followed.open_calls)
    return any(each and json.loads(each.text).get("ask") == question.id for each in made)


async def _go_on_waiting(call: Call, given: AskUser, key: str) -> Result:
    read, caller = call.bench.read, call.caller
    question = read.questions.find(id=key)
    if not question or not read.sessions.find(id=question.session_id, project_id=caller.project.id):
        raise _no_such_question(key)
    named = given.session or caller.launched or question.session_id
    if call.session(given.model_copy(update={"session": named})).id != question.session_id:
        raise _no_such_question(key)

    def effect(db: Queries) -> Result:
        asked = db.questions.get(id=key)
        if asked.state == "answered":  # it gets the answer here, and so needs no message with it
            text = asked.answer_as_message()
            for message in db.messages.in_state("queued", session_id=asked.session_id, text=text):
                db.messages.remove(message)
        return {"ask": key}

    return await call.commit(effect)


def _no_such_question(key: str) -> NotFound:
    return NotFound(f"You have asked no question {key}.", hint="Pass the id that ask_user returned.")
