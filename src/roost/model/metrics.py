"""Figures about a server, in Prometheus's text format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


@dataclass(frozen=True)
class Metric:
    """A label's values are words of roost's own. Never a name: whoever reaches the port reads them."""

    name: str
    about: str
    value: float | Mapping[str, float]  # by the value of `label`
    label: str = ""
    kind: Literal["gauge", "counter"] = "gauge"


def exposition(metrics: Iterable[Metric]) -> str:
    lines = []
    for metric in metrics:
        name, value = metric.name, metric.value
        lines += [f"# HELP {name} {metric.about}", f"# TYPE {name} {metric.kind}"]
        if isinstance(value, Mapping):
            lines += [f'{name}{{{metric.label}="{word}"}} {value[word]}' for word in sorted(value)]
        else:
            lines.append(f"{name} {value}")
    return "".join(f"{line}\n" for line in lines)
