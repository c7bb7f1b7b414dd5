import click

from roost.cli.arguments import connect, json_option
from roost.cli.describe import age
from roost.cli.output import note, print_json, say
from roost.cli.tables import print_table


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def devices(context: click.Context, as_json: bool) -> None:
    """List the browsers, phones and command lines that are signed in, or revoke one.

    \b
    Examples:
      roost devices
      roost devices revoke "Safari on iPhone"
    """
    if context.invoked_subcommand:
        return
    found = connect().devices()
    if as_json:
        print_json(found)
    elif found:
        rows = (
            [each["id"], each["kind"], "on" if each["push"] else "off", age(each["seen_at"]), each["name"]]
            for each in found
        )
        print_table(["ID", "KIND", "PUSH", "SEEN", "NAME"], rows)
    else:
        note("No devices. `roost web` signs a browser in, and `roost pair` a phone.")


@devices.command()
@click.argument("device")
@json_option
def revoke(device: str, as_json: bool) -> None:
    """Sign a device out, by its id or name. What it has open ends at once."""
    revoked = connect().revoke_device(device)
    if as_json:
        print_json(revoked)
    else:
        say(f"Signed out {revoked['name']}. It needs a new link or code to come back.")


@devices.command()
@click.argument("device")
@json_option
def test(device: str, as_json: bool) -> None:
    """Push a test notification to a device."""
    told = connect().send_test_push(device)
    if as_json:
        print_json(told)
    else:
        say(f"The push service has taken a notification for {told['name']}.")
