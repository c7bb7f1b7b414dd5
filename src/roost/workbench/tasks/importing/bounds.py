"""How much one import may hold. It is one transaction, during which the server does nothing else."""

from roost.model.errors import Invalid

MOST_TASKS = 10_000  # as many as Jira exports at once
MOST_LINES = 500_000
MOST_CELLS = 10_000_000  # Jira has some hundreds of columns


def require_at_most(count: int, most: int, things: str) -> None:
    if count > most:
        raise Invalid(
            f"It has {count:,} {things}, and the limit is {most:,}.", hint="Split it, and import each part."
        )
