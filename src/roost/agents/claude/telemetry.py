"""Claude Code's OpenTelemetry metrics, for the one figure that its transcript lacks: the cost."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from roost.agents.documents import Document, list_at, table_at, text_at, value_at
from roost.agents.harness import Telemetry
from roost.model.text import one_line, title_from
from roost.model.usage import Cost

_SWITCH = "CLAUDE_CODE_ENABLE_TELEMETRY"
_INTERVAL = 2000  # milliseconds


def export_variables(to: Telemetry, environment: Mapping[str, str], settings: Document) -> dict[str, str]:
    """Empty if the user has said anything about telemetry, even that they want none."""
    names = [*environment, *table_at(settings, "env")]
    if "otelHeadersHelper" in settings or any(name == _SWITCH or name.startswith("OTEL_") for name in names):
        return {}
    return {
        _SWITCH: "1",
        "OTEL_METRICS_EXPORTER": "otlp",
        "OTEL_METRIC_EXPORT_INTERVAL": str(_INTERVAL),
        "OTEL_EXPORTER_OTLP_METRICS_PROTOCOL": "http/json",
        "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT": to.url,
        "OTEL_EXPORTER_OTLP_METRICS_HEADERS": f"Authorization=Bearer {to.token}",
        "OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE": "cumulative",
    }


def costs_in(export: Mapping[str, Any]) -> list[Cost]:
    return [
        Cost(_series(point), _model(point), dollars)
        for point in _points(export, "claude_code.cost.usage")
        if (dollars := amount_of(value_at(point, "asDouble") or value_at(point, "asInt"))) is not None
    ]


def amount_of(value: object) -> float | None:
    """None unless it can be a sum of dollars."""
    try:
        dollars = float(str(value))
    except ValueError:
        return None
    return dollars if math.isfinite(dollars) and dollars >= 0 else None


def _points(export: Mapping[str, Any], name: str) -> Iterator[object]:
    for resource in list_at(export, "resourceMetrics"):
        for scope in list_at(resource, "scopeMetrics"):
            for metric in list_at(scope, "metrics"):
                if text_at(metric, "name") == name:
                    yield from list_at(metric, "sum", "dataPoints")


def _series(point: object) -> str:
    attributes = sorted(json.dumps(attribute, sort_keys=True) for attribute in list_at(point, "attributes"))
    return hashlib.sha256("".join(attributes).encode()).hexdigest()[:16]


def _model(point: object) -> str | None:
    named = (item for item in list_at(point, "attributes") if text_at(item, "key") == "model")
    return one_line(title_from(text_at(next(named, None), "value", "stringValue"))) or None
