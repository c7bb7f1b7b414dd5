"""What is said when a harness doesn't answer a question."""

from roost.agents.harness import Output
from roost.model.errors import Refusal
from roost.model.text import one_line, title_from


def no_answer(harness: str, question: str, output: Output) -> Refusal:
    last_words = one_line(title_from(output.stderr.strip().rpartition("\n")[2])).rstrip(".")
    why = "it took too long" if output.status is None else last_words or "it gave no answer"
    return Refusal(
        f"{harness} did not {question}: {why}.", hint="Start it yourself, and see to what it complains of."
    )
