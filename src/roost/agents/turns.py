"""An agent's status, worked out from what its hooks say and what its screen shows.

Hooks are exact, and they lead. The screen fills in what fires no hook: start-up dialogs, a permission
that was granted to a long command, a turn that broke off, and a harness whose hooks are switched off.
"""

from dataclasses import dataclass
from typing import TypeAlias, assert_never

from roost.agents.documents import Document
from roost.agents.sights import Busy, Dialog, Idle, Sight
from roost.model.activity import Blocked, Ready, TurnEnded, Worked

Standing: TypeAlias = Ready | Worked | Blocked | TurnEnded

MAIN = ""  # in the place of a subagent's id: the agent that the user talks to

# A hook fires before the screen is redrawn, so for a moment the screen contradicts it. In seconds:
_TIME_TO_REDRAW = 2.0
# The same after an answer where no hooks run, so that only the screen would tell of the next dialog.
_TIME_TO_CLOSE = 0.25


@dataclass(frozen=True)
class Request:
    """A permission or a question that a hook told of."""

    agent: str
    blocked: Blocked
    at: float
    number: int  # of the hook's entry
    payload: Document


class Turns:
    """A reader tells it what happened, and then asks for `standing`."""

    def __init__(self) -> None:
        self._running = False
        self._outcome: Ready | Blocked | TurnEnded | None = None  # what holds once nothing else does
        self._outcome_is_a_guess = True  # until a hook is heard, and none may ever be
        self._last_hook_at: float | None = None
        self.requests: list[Request] = []
        self._dialog: Dialog | None = None
        self._answered: Dialog | None = None
        self._lingers_until = 0.0  # the dialog that was answered
        self._awaits_idle_screen = False
        self.background: set[str] = set()  # work that outlasts the turn, by id

    @property
    def standing(self) -> Standing | None:
        """None while the agent is starting."""
        if self.requests:
            return self.requests[0].blocked
        working = self._running or self._awaits_idle_screen or bool(self.background)
        # A dialog over a resting agent is a menu that the user opened.
        if self._dialog and (self._running or self._outcome is None):
            return Blocked(self._dialog.kind or ("input" if working else "startup"), self._dialog.headline)
        return Worked() if working else self._outcome

    @property
    def is_running(self) -> bool:
        """Whether there is a turn to interrupt. Background work is none."""
        return self._running

    @property
    def dialog(self) -> Dialog | None:
        """The one on the screen, unless a hook has fired since."""
        return self._dialog

    def takes_a_message(self, *, now: bool) -> bool:
        """Background work is no reason to wait: a development server runs for days."""
        if self.requests or self._dialog or self.standing is None:
            return False
        retries = self._awaits_idle_screen and isinstance(self._outcome, Blocked)
        return now or not (self._running or retries)

    def worked(self, at: float) -> None:
        """A turn began or goes on."""
        self._running, self._awaits_idle_screen = True, False
        self._outcome, self._dialog, self._last_hook_at = None, None, at

    def asked(self, request: Request) -> None:
        self.requests.append(request)
        self._dialog = None

    def answered(self, number: int | None, at: float) -> None:
        """roost has settled the request with that number, or with None a dialog that fired no hook."""
        self.requests = [request for request in self.requests if request.number != number]
        self._answered, self._dialog = self._dialog, None
        self._lingers_until = at + (_TIME_TO_CLOSE if number is None else _TIME_TO_REDRAW)

    def refine(self, rough: Blocked, exact: Blocked) -> None:
        """More is known of a failure, which may be over by now."""
        if self._outcome == rough:
            self._outcome = exact

    def tool_ended(self, agent: str, asked_as: Blocked, at: float) -> None:
        """This settles the tool's request, if it made one. It may come late, so it starts no turn."""
        for request in self.requests:
            if (request.agent, request.blocked) == (agent, asked_as):
                self.requests.remove(request)
                break
        self._dialog = None
        if agent == MAIN and self._outcome_is_a_guess:
            self.worked(at)

    def moved_on(self, agent: str) -> None:
        """An agent did something that it can't do while one of its requests is open."""
        self.requests = [request for request in self.requests if request.agent != agent]

    def ended(self, outcome: Ready | Blocked | TurnEnded, *, once_idle: bool = False) -> None:
        """With `once_idle`, the outcome holds only when the screen shows that nothing goes on."""
        self._running, self._awaits_idle_screen = False, once_idle
        self._outcome, self._outcome_is_a_guess, self._dialog = outcome, False, None
        self.moved_on(MAIN)

    def saw(self, sight: Sight, at: float) -> None:
        if isinstance(sight, Dialog):
            lingers = at < self._lingers_until and (sight == self._answered or sight.kind == "permission")
            if self.requests or not lingers:
                self._dialog = sight
            return
        self.requests = [
            request for request in self.requests if self._dialog is None and at - request.at < _TIME_TO_REDRAW
        ]
        self._dialog = None
        match sight:
            case Busy():
                self._saw_busy()
            case Idle():
                self._saw_idle(sight, at)
            case _:
                assert_never(sight)

    def _saw_busy(self) -> None:
        # Starting MCP servers looks busy too, but is no turn.
        if self._outcome_is_a_guess and self._outcome is not None:
            self._running, self._outcome = True, None

    def _saw_idle(self, sight: Idle, at: float) -> None:
        if self._awaits_idle_screen:
            self._awaits_idle_screen = sight.background and isinstance(self._outcome, TurnEnded)
        elif self._running:
            if self._last_hook_at is None:
                self._running, self._outcome = False, TurnEnded("")
            elif at - self._last_hook_at >= _TIME_TO_REDRAW:
                self.ended(TurnEnded(""))
                self._outcome_is_a_guess = True
        elif self._outcome is None:
            self._outcome = Ready()
