"""What roost is to do next about a session, and when. It follows from what is stored, and the settings."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from roost.model.activity import Waiting
from roost.model.course import Wait
from roost.model.exchanges import Message
from roost.model.minding import Fallback, Halt
from roost.model.minding_settings import (
    AT_LIMIT,
    FALLBACK,
    INTERRUPT_GRACE,
    LIMIT_PAUSE,
    LIMIT_TRIES,
    OWN_RESUME,
    RETRIES,
    RETRY_PAUSE,
    SETTLE,
    STALL,
)
from roost.model.records import Session
from roost.model.setting_types import Settings
from roost.model.settings import NOTIFY_TYPING, RECEIPT_TIMEOUT
from roost.model.text import counted, short_time

NEVER = math.inf
_LONGEST_PAUSE = 3600  # seconds, unless the first is set to be longer
_STALE = 86_400  # seconds; turning autopilot on must not wake what was left last week
_UNSTARTED = Waiting("error", "Its agent could not be started.", is_transient=True)


@dataclass(frozen=True)
class Overspent:
    key: str  # of the budget, which another size or another day changes
    reason: str


@dataclass(frozen=True)
class Situation:
    """Of a session in a project with autopilot on."""

    now: float
    settings: Settings
    is_in_charge: bool  # its task is marked
    quiet_since: float  # its last sign of progress
    typed_at: float = 0
    goes_on_by_itself: bool = False  # after a limit's reset
    unsent: tuple[Message, ...] = ()
    overspent: tuple[Overspent, ...] = ()
    fallbacks: tuple[Fallback, ...] = ()


@dataclass(frozen=True)
class Prod:
    """Tell its agent to go on."""

    at: float
    cause: Literal["nudge", "retry", "limit"]
    words: str


@dataclass(frozen=True)
class Move:
    at: float
    agent: str

    @property
    def words(self) -> str:
        return f"roost will move it to {self.agent}, with its history."


@dataclass(frozen=True)
class GiveUp:
    """Leave its wait to the user."""

    at: float
    excuse: str


@dataclass(frozen=True)
class Withdraw:
    """It has gone on by itself, before it took the prod."""

    at: float


@dataclass(frozen=True)
class Impose:
    at: float
    halt: Halt


@dataclass(frozen=True)
class Interrupt:
    at: float


@dataclass(frozen=True)
class Stop:
    """It has ignored the interrupt."""

    at: float


@dataclass(frozen=True)
class Retire:
    """Stop one that has handed back, and doesn't come to rest."""

    at: float


Step: TypeAlias = Prod | Move | GiveUp | Withdraw | Impose | Interrupt | Stop | Retire


def next_step(session: Session, situation: Situation) -> Step | None:
    """If nothing else happens first. Whatever a session waits for, None leaves it to the user."""
    minding, now = session.course.minding, situation.now
    if session.stage not in ("open", "finished") or session.course.is_superseded or session.course.queued:
        return None
    if session.status.activity == "unknown" and session.course.trouble:  # its silence is no stall
        return None
    if halt := session.course.halt:
        return _to_enforce(session, halt, situation) if situation.is_in_charge else None
    queued = {message.number for message in situation.unsent if message.state == "queued"}
    if situation.overspent and queued & {minding.prod, minding.returned}:
        return _for_the_budget(situation, now)
    if minding.prod in queued and session.is_in_a_run:
        return Withdraw(now)
    if _is_busy(session):
        return _while_busy(session, situation) if situation.is_in_charge else None
    if any(message.number == minding.prod for message in situation.unsent):
        is_held_up = minding.prod in queued and session.status.is_at_rest
        patience = situation.settings[RECEIPT_TIMEOUT] if is_held_up else NEVER
        return GiveUp(situation.quiet_since + patience, "It would not take roost's message to go on.")
    step = None if situation.unsent else _after_a_turn(session, situation)
    if not step or step.at < now - _STALE:
        return None
    if situation.overspent and step.at != NEVER:
        return _for_the_budget(situation, now)
    return replace(step, at=max(step.at, situation.typed_at + situation.settings[NOTIFY_TYPING]))


def _is_busy(session: Session) -> bool:
    return session.own_status.activity in ("starting", "working") and not session.course.question


def _to_enforce(session: Session, halt: Halt, situation: Situation) -> Step | None:
    if not _is_busy(session):
        return None
    began = session.course.since or 0
    if session.own_status.activity == "starting" and began > halt.at:  # a new agent, with no turn yet
        return Stop(began + situation.settings[STALL])
    if halt.interrupted_at is None:
        return Interrupt(situation.now)
    return Stop(halt.interrupted_at + situation.settings[INTERRUPT_GRACE])


def _while_busy(session: Session, situation: Situation) -> Step:
    minding, settings = session.course.minding, situation.settings
    stalls_at = max(situation.quiet_since, session.course.since or 0) + settings[STALL]
    is_overspent = any(each.key not in minding.waived for each in situation.overspent)
    if session.stage == "finished" and minding.handed_back_at is not None:  # it may say its last words
        spent_at = minding.handed_back_at + settings[INTERRUPT_GRACE] if is_overspent else NEVER
        return Retire(min(stalls_at, spent_at))
    if is_overspent and session.own_status.activity == "working":
        return _for_the_budget(situation, situation.now)
    reason = f"It made no progress for {short_time(max(settings[STALL], 1))}."
    return Impose(
        stalls_at, Halt("stalled", reason, "See what it was doing, then tell it to go on.", stalls_at)
    )


def _for_the_budget(situation: Situation, at: float) -> Impose:
    reason = " ".join(each.reason for each in situation.overspent)
    remedy = "Tell it to go on, for one more turn, or raise the budget first."
    return Impose(at, Halt("budget", reason, remedy, at, tuple(each.key for each in situation.overspent)))


def _after_a_turn(session: Session, situation: Situation) -> Prod | Move | GiveUp | None:
    minding, settings = session.course.minding, situation.settings
    if not (wait := session.wait or failed_start(session)) or wait.spell == minding.spell:
        return None
    waiting, soon = wait.waiting, wait.since + settings[SETTLE]
    if waiting.kind == "turn_ended":
        if not situation.is_in_charge or session.stage != "open" or minding.is_with_user:
            return None
        if minding.was_nudged:
            return GiveUp(wait.since, "It was nudged, and has not handed back.")
        return Prod(soon, "nudge", "roost will remind it to hand back.")
    if waiting.kind not in ("limit", "capacity") and not waiting.is_transient:
        return None
    if session.stage == "finished" and minding.handed_back_at is not None:
        return GiveUp(NEVER, "")  # only its last words were cut off, and nobody is needed for those
    if waiting.kind == "limit":
        return (
            _to_a_fallback(session, situation, soon)
            if settings[AT_LIMIT] == "fallback" and not session.contends  # it is its Agent that is compared
            else _wait_out(session, wait, situation)
        )
    if minding.retries >= settings[RETRIES]:
        return GiveUp(wait.since, f"roost has retried {counted(minding.retries, 'time')}.")
    words = f"roost will have it try again (retry {minding.retries + 1} of {settings[RETRIES]})."
    return Prod(wait.since + _backed_off(settings[RETRY_PAUSE], minding.retries), "retry", words)


def failed_start(session: Session) -> Wait | None:
    """Of a process that roost began of its own accord. A crash just then leaves it so."""
    course, ended = session.course, session.status.ended
    has_failed = ended and (ended.how == "failed" or (ended.how == "lost" and session.unheard_prompt))
    if has_failed and session.process_id == course.minding.process_id:
        return Wait(_UNSTARTED, course.since or session.updated_at, course.spell)
    return None


def _wait_out(session: Session, wait: Wait, situation: Situation) -> Prod | GiveUp:
    settings = situation.settings
    earlier, resets_at = session.course.minding.limits, wait.waiting.resets_at
    if earlier >= settings[LIMIT_TRIES]:
        return GiveUp(wait.since, f"roost has waited for a reset {counted(earlier, 'time')}.")
    if resets_at and resets_at > wait.since:  # one that had passed already has proved wrong
        if situation.goes_on_by_itself:  # a message as well might give it two turns
            words = "It goes on by itself after the reset, and roost will tell it to if it doesn't."
            return Prod(resets_at + settings[OWN_RESUME], "limit", words)
        return Prod(
            resets_at + settings[SETTLE], "limit", "roost will have it go on once the limit has reset."
        )
    words = "roost doesn't know when the limit resets, and will have it try again."
    return Prod(wait.since + _backed_off(settings[LIMIT_PAUSE], earlier), "limit", words)


def _to_a_fallback(session: Session, situation: Situation, at: float) -> Move | GiveUp:
    tried = {each.agent: each for each in session.course.minding.tried}
    own = session.agent or session.harness
    others = [tried.get(each.agent, each) for each in situation.fallbacks if each.agent != own]
    if free := next((each for each in others if not each.obstacle), None):
        return Move(at, free.agent)
    why = " ".join(f"{each.agent}: {each.obstacle}" for each in others)
    return GiveUp(at, f"No fallback is left. {why or f'{FALLBACK.key} names no other.'}")


def _backed_off(first: float, earlier: int) -> float:
    return min(first * (1 << min(earlier, 32)), max(first, _LONGEST_PAUSE))
