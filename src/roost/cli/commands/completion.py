import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, sessions and worktrees.

    \b
    Examples:
      roost completion bash >> ~/.bashrc
      roost completion zsh >> ~/.zshrc
      roost completion fish > ~/.config/fish/completions/roost.fish
    """
    print(_SHELLS[shell](context.find_root().command, {}, "roost", "_ROOST_COMPLETE").source())
