"""What an agent asks of its user, and which answers fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from roost.agents.documents import Document, list_at, text_at
from roost.model.activity import Blocked
from roost.model.errors import Invalid, Refusal
from roost.model.intents import Answer, Decision
from roost.model.text import one_line, title_from


@dataclass(frozen=True)
class Question:
    text: str
    choices: tuple[str, ...]


def headline(text: str) -> str:
    return one_line(title_from(text))


def permission_for(tool: str, subject: str) -> Blocked:
    """It has every line, or ends in an ellipsis: nobody should allow a command for its harmless beginning."""
    lines = " \N{RETURN SYMBOL} ".join(filter(None, map(str.strip, subject.splitlines())))
    return Blocked("permission", headline(f"{tool}: {lines}" if lines else tool))


def questions_in(payload: Document) -> list[Question]:
    """From a hook of a tool that asks questions. The harnesses' tools differ only in these names."""
    return [
        Question(
            text_at(asked, "question") or text_at(asked, "title"),
            tuple(text_at(option) or text_at(option, "label") for option in list_at(asked, "options")),
        )
        for asked in list_at(payload, "tool_input", "questions")
    ]


def asking(questions: Sequence[Question]) -> Blocked:
    if len(questions) == 1:
        return Blocked("question", headline(questions[0].text), choices=_shown(questions[0].choices))
    parts = (
        f"{number}. {headline(question.text)}"
        + (f" ({', '.join(_shown(question.choices))})" if question.choices else "")
        for number, question in enumerate(questions, 1)
    )
    return Blocked("question", " ".join(parts))


def answers_to(questions: Sequence[Question], answer: Answer) -> list[str]:
    """One for each: a line each, or else the whole text. A choice gets its own spelling."""
    text = text_in(answer)
    lines = text.splitlines()
    texts = lines if len(lines) == len(questions) else [text] * len(questions)
    return [
        next((choice for choice in question.choices if _same(choice, given)), given.strip())
        for question, given in zip(questions, texts, strict=True)
    ]


def text_in(answer: Answer) -> str:
    if answer.decision or not (text := (answer.text or "").strip()):
        raise Invalid("The agent asks a question, not for a permission.", hint="Answer it with text.")
    return text


def decision_in(answer: Answer) -> Decision:
    if answer.decision is None:
        raise Invalid("The agent asks for a permission.", hint="Answer with --allow, --always or --deny.")
    return answer.decision


def only_in_its_terminal() -> Refusal:
    return Refusal("This can be answered only in the agent's terminal.", hint="Open it with `roost attach`.")


def no_always() -> Refusal:
    return Refusal("The agent offers no way to always allow this.", hint="Answer with --allow or --deny.")


def _shown(choices: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(headline, choices))


def _same(choice: str, given: str) -> bool:
    return headline(choice).casefold() == given.strip().casefold()
