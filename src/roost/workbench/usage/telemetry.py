"""An agent's OpenTelemetry metrics, for the cost that its transcript lacks."""

from collections.abc import Mapping
from typing import Any

from roost.agents.registry import adapter_of
from roost.model.exchanges import Token
from roost.workbench.bench import Workbench
from roost.workbench.transcripts.harvest import Harvest

METRICS_PATH = "/otlp/v1/metrics"


async def take_metrics(bench: Workbench, token: Token, metrics: Mapping[str, Any]) -> None:
    process = bench.read.processes.get(id=token.process_id)
    if process.harness:
        await Harvest(process, adapter_of(process.harness).costs(metrics)).keep(bench)
