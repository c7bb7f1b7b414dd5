import click

from roost.cli.arguments import connect, json_option
from roost.cli.output import complain, print_json, say
from roost.cli.progress import progress
from roost.model.text import counted, short_size


@click.command()
@json_option
def tidy(as_json: bool) -> int:
    """Free the space that the settings allow, now and not within the hour.

    It empties the trash of what has expired, thins and packs checkpoints, drops the oldest terminal output,
    and removes idle checkouts of checks. `roost doctor` shows what takes the space.

    \b
    Examples:
      roost tidy
    """
    with progress("Tidying up"):
        done = connect().tidy()
    if as_json:
        print_json(done)
        return int(bool(done["problems"]))
    say(f"Thinned out {counted(done['checkpoints'], 'checkpoint')}.")
    say(f"Packed {counted(done['packed_objects'], 'object')}.")
    say(f"Dropped {short_size(done['output_bytes'])} of terminal output.")
    say(f"Removed {counted(done['check_checkouts'], 'checkout')} of checks.")
    for problem in done["problems"]:
        complain(problem["message"], problem["hint"])
    return int(bool(done["problems"]))
