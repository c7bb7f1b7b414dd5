import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import print_json
from roost.cli.sheets import print_facts, print_section

_LAST_CHANGES = 6
_SOURCES = {
    "hook": "a hook of the agent's",
    "protocol": "a line of the agent's protocol",
    "screen": "its screen",
    "transcript": "its transcript",
    "process": "its process",
    "tool": "its call of a tool",
    "roost": "roost's own record",
}


@click.command()
@session_argument
@json_option
def why(reference: str | None, as_json: bool) -> None:
    """Show the evidence for a session's status.

    \b
    Examples:
      roost why 12
    """
    client = connect()
    session = session_named(client, reference)
    changes = [event for event in client.events(session["id"]) if event["type"] == "session.activity"]
    changes, evidence = changes[-_LAST_CHANGES:], session["evidence"]
    if as_json:
        status = {
            name: session.get(name)
            for name in ("id", "activity", "waiting", "ended", "halt", "next_step", "stage", "since")
        }
        status |= {"trouble": session["trouble"]} if "trouble" in session else {}
        print_json(status | {"evidence": evidence, "changes": changes})
        return
    print_facts(
        {
            "activity": describe.activity(session),
            "reason": describe.reason(session),
            **describe.minding(session),
            "since": f"{describe.local_time(session['since'])} ({describe.age(session['since'])})",
            "stage": session["stage"],
        }
    )
    if cloud := session["cloud"]:
        print_section("From its cloud and the remote", filter(None, [cloud["account"], cloud["problem"]]))
    elif session["activity"] == "unknown" and "trouble" not in session:
        where = describe.whereabouts(session)
        print_section("No evidence", [f"Its agent {where}. roost hears only its calls of tools."])
    elif evidence:
        print_section(f"From {_SOURCES[evidence['source']]}", [evidence["text"]])
    lines = (
        f"{describe.local_time(event['at'])}  {describe.activity(event['data'])[0]}"  # type: ignore[arg-type]
        + (f" ({event['data']['cleared']})" if event["data"].get("cleared") else "")
        for event in changes
    )
    print_section("Its last changes", lines)
