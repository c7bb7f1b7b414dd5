import click

from roost.cli.arguments import connect, json_option
from roost.cli.describe import local_time
from roost.cli.output import note, print_json
from roost.cli.tables import print_table


@click.command()
@click.option("--organization", metavar="NAME", help="Only this organization's.")
@click.option("--limit", metavar="N", type=click.IntRange(1, 1000), default=50, help="At most so many (50).")
@click.option("--before", metavar="N", type=click.IntRange(1), help="Only those before this entry.")
@json_option
def audit(organization: str | None, limit: int, before: int | None, as_json: bool) -> None:
    """List administrative actions, newest first.

    An owner reads those of their organization, and an operator all.

    \b
    Examples:
      roost audit
      roost audit --before 120 --json
    """
    entries = connect().audit_log(organization=organization, before=before, limit=limit)
    if as_json:
        print_json(entries)
        return
    if not entries:
        note("No entries.")
        return
    rows = (
        [str(e["number"]), local_time(e["at"]), e["actor"], e["organization"] or "-", e["action"], e["text"]]
        for e in entries
    )
    print_table(["#", "WHEN", "WHO", "IN", "ACTION", "WHAT"], rows, fit=None)
    if len(entries) == limit:
        note(f"For older ones, add --before {entries[-1]['number']}.")
