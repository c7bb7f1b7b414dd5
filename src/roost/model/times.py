"""Times as JSON has them, in the API and in the harnesses' histories."""

from datetime import UTC, datetime


def moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
