"""Shows an `ask_user` question in the agent's terminal, where the harness shows only that a tool runs."""

from contextlib import suppress

from roost.model.errors import Refusal
from roost.model.records import Process
from roost.model.text import one_line
from roost.workbench.bench import Workbench
from roost.workbench.followed import Followed


async def keep_banner(bench: Workbench, process: Process, followed: Followed) -> None:
    shown = None
    while True:
        committed = bench.store.next_commit()
        wanted = _banner(bench, process)
        if wanted != shown:
            with suppress(Refusal):  # the inbox still has the question
                await followed.link.show_banner(wanted)
            shown = wanted
        await committed.wait()


def _banner(bench: Workbench, process: Process) -> str:
    for question in bench.read.questions.pending(session_id=process.session_id):
        choices = f" [{' / '.join(question.choices)}]" if question.choices else ""
        return (
            " " + one_line(f"It asks (answer below, or with `roost answer`): {question.text}{choices}")[:500]
        )
    return ""
