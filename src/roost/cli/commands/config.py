import json

import click

from roost.cli.arguments import complete_setting, connect, current_folder, json_option, project_option
from roost.cli.output import note, print_json, say
from roost.cli.tables import Cell, print_table
from roost.home import Home

_organization_option = click.option(
    "--organization", metavar="NAME", help="For this organization's projects."
)


@click.group(invoke_without_command=True)
@project_option
@_organization_option
@json_option
@click.pass_context
def config(context: click.Context, project: str | None, organization: str | None, as_json: bool) -> None:
    """List, read and change settings.

    \b
    Examples:
      roost config
      roost config set attach.detach_key ctrl-g
      roost config set sessions.foreground true --project app
    """
    if context.invoked_subcommand:
        given = {"project": project, "organization": organization, "as_json": as_json}
        context.default_map = {context.invoked_subcommand: given}
    else:
        _list(project, organization, as_json=as_json)


@config.command()
@click.argument("key", required=False, shell_complete=complete_setting)
@click.option("--show-origin", is_flag=True, help="List each level that has a value, the winner first.")
@project_option
@_organization_option
@json_option
def get(
    key: str | None, show_origin: bool, project: str | None, organization: str | None, as_json: bool
) -> None:
    """Print a setting's value, or without KEY all of them.

    \b
    Examples:
      roost config get worktrees.branch
      roost config get worktrees.branch --project app --show-origin
    """
    if not key:
        _list(project, organization, as_json=as_json)
        return
    setting = connect().setting(key, project=project, organization=organization)
    if as_json:
        print_json(setting)
    elif show_origin:
        print_table(None, ([each["source"], _spelled(each["value"])] for each in setting["layers"]), fit=None)
    else:
        say(_spelled(setting["value"]))


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key", shell_complete=complete_setting)
@click.argument("value")
@project_option
@_organization_option
@json_option
def set_(key: str, value: str, project: str | None, organization: str | None, as_json: bool) -> None:
    """Change a setting. It applies from the next use.

    \b
    Examples:
      roost config set worktrees.branch 'me/{name}'
      roost config set harness.claude.command 'npx claude'
    """
    setting = connect().set_setting(key, value, project=project, organization=organization)
    if as_json:
        print_json(setting)
    else:
        say(f"{key} = {_spelled(setting['value'])}")
        if setting.get("takes_a_restart"):  # an older server doesn't say
            note("It applies after `roost server restart`.")


@config.command()
@click.argument("key", shell_complete=complete_setting)
@project_option
@_organization_option
@json_option
def unset(key: str, project: str | None, organization: str | None, as_json: bool) -> None:
    """Return a setting to its default.

    \b
    Examples:
      roost config unset worktrees.branch
    """
    connect().unset_setting(key, project=project, organization=organization)
    if as_json:
        print_json({"key": key})
    else:
        say(f"{key} is no longer set.")


@config.command()
@click.option("--private", is_flag=True, help="Of the project's private set-up and checks.")
@project_option
@json_option
def path(private: bool, project: str | None, as_json: bool) -> None:
    """Print where the settings file is.

    \b
    Examples:
      $EDITOR "$(roost config path)"
      $EDITOR "$(roost config path --private)"
    """
    if Home().uses_login():
        connect().require_local("The settings' files are on the server", "Use `roost config get` and `set`.")
    found = Home().settings
    if private:
        found = connect().show_trust(project=project, from_folder=current_folder())["private_path"]
    if as_json:
        print_json({"path": found})
    else:
        say(found)


def _list(project: str | None, organization: str | None, *, as_json: bool) -> None:
    settings = connect().settings(project=project, organization=organization)
    if as_json:
        print_json(settings)
        return
    rows: list[list[Cell]] = [
        [
            s["key"],
            (_spelled(s["value"]), "plain" if s["source"] == "default" else "bold"),
            s["source"],
            s["about"],
        ]
        for s in settings
    ]
    print_table(["KEY", "VALUE", "FROM", "ABOUT"], rows)


def _spelled(value: bool | float | str) -> str:
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
