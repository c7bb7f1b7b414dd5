"""What is said when a harness doesn't answer a question."""

import re

from roost.agents.harness import Output
from roost.model.errors import Refusal
from roost.model.text import one_line, title_from

_START_OF_AN_ERROR = re.compile(r"^error: ", re.IGNORECASE | re.MULTILINE)


def no_answer(harness: str, question: str, output: Output) -> Refusal:
    # Warnings may come before the error, which may run over several lines.
    error = _START_OF_AN_ERROR.split(output.stderr)[-1]
    last_words = title_from(" ".join(one_line(error).split()), 300).rstrip(".")
    why = "it took too long" if output.status is None else last_words or "it gave no answer"
    return Refusal(
        f"{harness} did not {question}: {why}.", hint="Start it yourself, and see to what it complains of."
    )
