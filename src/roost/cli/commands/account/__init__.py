from __future__ import annotations

import click

from roost.cli.arguments import connect, json_option
from roost.cli.commands.account import dotfiles, git, providers
from roost.cli.output import note, print_json
from roost.cli.sheets import print_facts
from roost.model.text import counted


@click.group(
    invoke_without_command=True,
    commands=[providers.connect_, providers.rm, git.author, git.ssh_key, git.token, dotfiles.dotfiles],
)
@json_option
@click.pass_context
def account(context: click.Context, as_json: bool) -> None:
    """Show or change your logins, git author and dotfiles on a team's server.

    \b
    Examples:
      roost account
      roost account connect claude
      roost account token github.com
    """
    if context.invoked_subcommand:
        return
    mine = connect().account()
    if as_json:
        print_json(mine)
        return
    connected, key = [each for each in mine["providers"] if each["connected_at"]], mine["ssh_key"]
    print_facts(
        {
            "accounts": ", ".join(each["name"] for each in connected) or "none",
            "git author": mine["git_author"] or "as git knows you on the server",
            "ssh key": key["public"] if key else None,
            "tokens": ", ".join(each["site"] for each in mine["tokens"]),
            "dotfiles": counted(len(mine["dotfiles"]), "file") if mine["dotfiles"] else None,
        }
    )
    remedies = [
        *((each["problem"], f"connect {each['name']}") for each in connected),
        *((each["problem"], f"token {each['site']}") for each in mine["tokens"]),
        (key["problem"] if key else None, "ssh-key"),
    ]
    for problem, command in remedies:
        if problem:
            note(f"Run `roost account {command}` again. {problem}")
