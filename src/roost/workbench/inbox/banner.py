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
        stirred = followed.next_stir()
        wanted = _banner(bench, process)
        if wanted != shown:
            with suppress(Refusal):  # the inbox still has the question
                await followed.link.show_banner(wanted)
            shown = wanted
        await stirred.wait()


async def stir_banners(bench: Workbench) -> None:
    """Those whose questions have changed, so that a commit takes one query, and not one for each terminal."""
    before: dict[str, str] = {}
    while True:
        next_round = bench.rounds.next()
        now = {question.id: question.session_id for question in bench.read.questions.pending()}
        for _, session_id in now.items() ^ before.items():
            session = bench.read.sessions.find(id=session_id)
            if followed := bench.followed.get((session and session.process_id) or ""):
                followed.stir()
        before = now
        await next_round.wait()


def _banner(bench: Workbench, process: Process) -> str:
    for question in bench.read.questions.pending(session_id=process.session_id):
        choices = f" [{' / '.join(question.choices)}]" if question.choices else ""
        return (
            " " + one_line(f"It asks (answer below, or with `roost answer`): {question.text}{choices}")[:500]
        )
    return ""
