"""An agent's OpenTelemetry metrics, for the cost that its transcript lacks."""

from collections.abc import Mapping
from typing import Any

from roost.agents.registry import adapter_of
from roost.model.exchanges import Token
from roost.workbench.bench import Workbench
from roost.workbench.events import announce

METRICS_PATH = "/otlp/v1/metrics"


async def take_metrics(bench: Workbench, token: Token, metrics: Mapping[str, Any]) -> None:
    process = bench.read.processes.get(id=token.process_id)
    if not process.harness or not (costs := adapter_of(process.harness).costs(metrics)):
        return
    async with bench.store.write() as db:
        session = db.sessions.get(id=process.session_id)
        before = db.usage.of([session], 0)[session.id].dollars
        db.usage.keep_costs(process, costs)
        if (dollars := db.usage.of([session], 0)[session.id].dollars) != before:
            announce(db, bench.now(), "agent", "session.usage", session, cost=dollars)
