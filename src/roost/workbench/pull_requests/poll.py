"""Looking at open pull requests from time to time, one after another as forges ask."""

import time
from dataclasses import dataclass

from roost.model.errors import Refusal
from roost.model.pull_requests import PullRequest
from roost.model.settings import FORGE_POLL
from roost.workbench.bench import Workbench
from roost.workbench.events import wait_at_most
from roost.workbench.pull_requests.refresh import ask_forge

_MOST_DOUBLINGS = 4


@dataclass(frozen=True)
class _Look:
    at: float
    failures: int = 0  # in a row


async def poll_pull_requests(bench: Workbench) -> None:
    looks = {each.id: _Look(float("-inf")) for each in bench.read.pull_requests.open()}

    def due(pull_request: PullRequest) -> float:
        look = looks.setdefault(pull_request.id, _Look(time.monotonic()))
        doublings = min(look.failures, _MOST_DOUBLINGS) if pull_request.problem else 0
        return look.at + bench.settings.usable()[FORGE_POLL] * (1 << doublings)

    while True:
        next_round = bench.rounds.next()
        first = min(bench.read.pull_requests.open(), key=due, default=None)
        if not first or due(first) > time.monotonic():
            await wait_at_most(next_round, due(first) - time.monotonic() if first else None)
            continue
        try:
            await ask_forge(bench, bench.read.worktrees.get(id=first.worktree_id), None)
        except Refusal:  # it is on record as the pull request's problem
            looks[first.id] = _Look(time.monotonic(), looks[first.id].failures + 1)
        else:
            looks[first.id] = _Look(time.monotonic())
