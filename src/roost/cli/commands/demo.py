import click

from roost.cli.arguments import json_option
from roost.cli.demo.stage import Stage
from roost.cli.demo.tour import tour
from roost.cli.output import print_json


@click.command()
@click.option("--keep", is_flag=True, help="Leave the scratch home and its agent, to try commands yourself.")
@json_option
def demo(keep: bool, as_json: bool) -> None:
    """Watch roost work on a sample repository, with a scripted agent.

    It needs no key, and touches neither your repositories nor your roost home.

    \b
    Examples:
      roost demo
      roost demo --keep
    """
    stage = Stage(quiet=as_json)
    try:
        tour(stage)
    except BaseException:
        stage.take_down()
        raise
    if keep:
        stage.hand_over()
    else:
        stage.take_down()
        stage.tell('That was a script. For the real thing, run `roost claude "What to do"` in a repository.')
    if as_json:
        print_json({"scripted": True, "folder": str(stage.folder) if keep else None, "steps": stage.steps})
