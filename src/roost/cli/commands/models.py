import click

from roost.cli.arguments import connect, current_folder, json_option
from roost.cli.output import note, print_json
from roost.cli.progress import progress
from roost.cli.tables import Cell, print_table


@click.command()
@click.argument("harness", required=False)
@json_option
def models(harness: str | None, as_json: bool) -> None:
    """List each harness's models, and each model's efforts.

    \b
    Examples:
      roost models
      roost models codex --json
    """
    with progress("Asking the harnesses"):
        offers = connect().models(harness, folder=current_folder())
    if as_json:
        print_json(offers)
        return
    rows: list[list[Cell]] = [
        [
            offer["harness"],
            model["id"],
            ("default", "green") if model["default"] else "",
            model["name"],
            " ".join(model["efforts"]) or "-",
        ]
        for offer in offers
        for model in offer["models"]
    ]
    if rows:
        print_table(["HARNESS", "MODEL", "", "NAME", "EFFORTS"], rows, fit=None)
    for problem in filter(None, (offer["problem"] for offer in offers)):
        note(f"{problem['message']} {problem['hint']}")
