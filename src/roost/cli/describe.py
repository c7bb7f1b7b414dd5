"""States and times in words."""

from __future__ import annotations

import signal
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from roost.model import opening
from roost.model.text import listed, short_time

if TYPE_CHECKING:
    from collections.abc import Sequence

    from roost.cli.output import Style
    from roost.wire.proposals import ProposalProgress
    from roost.wire.reports import Step, Usage
    from roost.wire.sessions import Ended, Session
    from roost.wire.worktrees import Worktree

LOCAL_USER = "local"  # as in `model.access`, which is too slow to import for a listing


def activity(session: Session) -> tuple[str, Style]:
    if minutes := session.get("idle_minutes"):  # the data of an event lacks it
        return f"idle · stopped after {minutes:g} min · reply to resume", "dim"
    if ended := session["ended"]:
        return ending(ended), "red" if is_failure(ended) else "dim"
    if waiting := session["waiting"]:
        return f"waiting: {waiting['kind'].replace('_', ' ')}", "yellow"
    if session.get("queued"):
        return "queued", "plain"
    if cloud := session.get("cloud"):
        return ("failed in the cloud", "red") if cloud["state"] == "failed" else ("in the cloud", "plain")
    return session["activity"], "green" if session["activity"] == "working" else "plain"


def whereabouts(session: Session) -> str:
    """Of one that roost has no process of."""
    return opening.whereabouts(session["app"], in_a_cloud=bool(session["cloud"]))


def began_elsewhere(session: Session) -> bool:
    return session["outside"] and not (session["app"] or session["cloud"])


def standing(session: Session) -> tuple[str, Style]:
    """Its activity, unless its stage says more."""
    if (halt := session.get("halt")) and session["stage"] != "done":
        return f"halted: {halt['kind']}", "red"
    waiting = session["waiting"]
    is_at_rest = session["activity"] in ("ended", "unknown") or (
        waiting and waiting["kind"] in ("turn_ended", "input")
    )
    if session["proposal"]:
        stage = proposal_stage(session["proposal"])
        asks = waiting and not is_at_rest and not session["proposal"]["problem"]
        return (f"{stage[0]}, {activity(session)[0]}", "yellow") if asks else stage
    if session["stage"] != "open" and is_at_rest:
        return session["stage"], "green" if session["stage"] == "finished" else "dim"
    text, style = activity(session)
    return f"{text}, {steps_done(session['plan'])}" if session["plan"] and text == "working" else text, style


def proposal_stage(progress: ProposalProgress) -> tuple[str, Style]:
    stage = progress["stage"]
    text = stage.replace("_", " ") + f" {progress['ticked']}/{progress['steps']}" * (stage == "executing")
    if progress["problem"]:
        return f"{text}, stopped", "red"
    if stage in ("drafted", "reviewing", "execution_complete"):
        return text, "yellow"
    return text, "dim" if stage == "archived" else "green"


def reason(session: Session) -> str | None:
    waiting = session["waiting"]
    return (
        waiting["reason"][:2000] + offers(waiting.get("choices", ()), waiting.get("resets_at"))
        if waiting
        else session.get("trouble")
    )


def minding(session: Session) -> dict[str, str | None]:
    """What roost does about it by itself. A server that is older than this command tells of neither."""
    halt, step = session.get("halt"), session.get("next_step")
    when = step and (
        f"It waits for a seat: {step['held_by']}" if step["held_by"] else f"Due {local_time(step['at'])}."
    )
    return {
        "halted": f"{halt['reason']} {halt['remedy']}" if halt else None,
        "next": f"{step['text']} {when}" if step else None,
    }


def offers(choices: Sequence[str], resets_at: str | None) -> str:
    return f" [{' / '.join(choices)}]" * bool(choices) + (
        f" (resets {local_time(resets_at)[:-3]})" if resets_at else ""
    )


def steps_done(steps: Sequence[Step]) -> str:
    return f"{sum(step['done'] for step in steps)} of {len(steps)} done"


def usage(used: Usage) -> str:
    tokens = "tokens not reported"
    if used["tokens"] is not None:
        parts = f"{used['input']:,} input, {used['cached']:,} cached, {used['output']:,} output"
        tokens = f"{used['tokens']:,} tokens ({parts})"
    cost = [dollars(used["cost"])] if used["cost"] is not None else []
    worked = [f"worked {duration(used['working_seconds'])}"] if used["working_seconds"] is not None else []
    return ", ".join([tokens, *cost, *worked])


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.005 or not amount else "under $0.01"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.0f}s" if seconds >= 1 else "under 1s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join([f"{hours}h"] * bool(hours) + [f"{minutes}m"] * bool(minutes))


def ending(ended: Ended) -> str:
    if ended["how"] == "exited":
        return f"exited {ended['code']}"
    if ended["how"] == "killed":
        names = {number.value: number.name for number in signal.Signals}
        return f"killed by {names.get(ended['signal'] or 0, ended['signal'])}"
    return ended["how"]


def is_failure(ended: Ended) -> bool:
    return ended["how"] in ("killed", "lost", "failed") or (ended["how"] == "exited" and ended["code"] != 0)


def model_and_effort(session: Session) -> tuple[str, str]:
    """What was asked for, else what the harness says that it chose."""
    if not session["harness"] and not session["outside"]:
        return "-", "-"
    reported = session["reported"]
    return session["model"] or reported["model"] or "default", session["effort"] or reported[
        "effort"
    ] or "default"


def age(moment: str) -> str:
    return short_time((datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds())


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}"


def conflicts(worktree: Worktree) -> tuple[str, Style]:
    """What it would conflict with."""
    names = [
        each["base"] or next(name for name in each["worktrees"] if name != worktree["name"])
        for each in worktree["conflicts"]
    ]
    if names:
        return listed(names, 2), "yellow"
    return "unknown" if worktree["forecast_problem"] else "-", "plain"
