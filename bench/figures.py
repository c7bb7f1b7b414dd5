"""A measurement, its baseline and its target."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    baseline_name: str
    baseline: float
    target: str
    is_met: bool

    @staticmethod
    def at_most(
        times: float, name: str, unit: str, baseline_name: str, pair: tuple[float, float]
    ) -> "Figure":
        value, baseline = pair
        return Figure(
            name, value, unit, baseline_name, baseline, f"at most {times:g}x", value <= times * baseline
        )

    @staticmethod
    def within(most: float, name: str, unit: str, baseline_name: str, pair: tuple[float, float]) -> "Figure":
        value, baseline = pair
        return Figure(name, value, unit, baseline_name, baseline, f"at most {most:g} {unit}", value <= most)

    @staticmethod
    def at_least(
        times: float, name: str, unit: str, baseline_name: str, pair: tuple[float, float]
    ) -> "Figure":
        value, baseline = pair
        return Figure(
            name, value, unit, baseline_name, baseline, f"at least {times:g}x", value >= times * baseline
        )


def side_by_side(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> tuple[float, float]:
    """The median of each. They take turns, so whatever else the machine does falls on both."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    return median(first for first, _ in pairs), median(second for _, second in pairs)


def as_table(figures: Iterable[Figure]) -> str:
    rows = [
        f"| {f.name} | {_rounded(f.value)} {f.unit} | {f.baseline_name}: {_rounded(f.baseline)} {f.unit} "
        f"| {_ratio(f)} | {f.target} | {'yes' if f.is_met else 'NO'} |"
        for f in figures
    ]
    return "\n".join(["| Figure | roost | Baseline | Ratio | Target | Met |", "| --- " * 6 + "|", *rows])


def _ratio(figure: Figure) -> str:
    return f"{figure.value / figure.baseline:.2f}x" if figure.baseline else ""


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
