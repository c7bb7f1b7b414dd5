import os

import click

from roost.cli.arguments import Misuse, connect, current_folder, json_option, project_option
from roost.cli.output import note, print_json, say
from roost.client import Client, Refusal
from roost.holder.bridge import serve
from roost.model.errors import Unreachable
from roost.model.mcp import Message, ToolCall, tool_result
from roost.model.text import counted

_ATTEMPTS = 4


@click.command()
@click.option("--http", is_flag=True, help="Print the address and a new token for streamable HTTP instead.")
@click.option("--revoke", is_flag=True, help="Make all of the project's tokens invalid.")
@project_option
@json_option
def mcp(http: bool, revoke: bool, project: str | None, as_json: bool) -> None:
    """Serve roost's MCP tools on stdio, for the project of this folder.

    An agent runs this; `roost connect` sets that up.

    \b
    Examples:
      roost mcp
      roost mcp --http --project app
    """
    if (http and revoke) or (as_json and not http and not revoke):
        raise Misuse(
            "Those flags don't go together.", hint="Give --http or --revoke, with or without --json."
        )
    if http:
        issued = connect().issue_mcp_token(project=project, from_folder=current_folder())
        if as_json:
            print_json(issued)
        else:
            say(issued["url"])
            say(f"Authorization: Bearer {issued['token']}")
            note(f"It reaches only {issued['project']}, and is not shown again.")
    elif revoke:
        revoked = connect().revoke_mcp_tokens(project=project, from_folder=current_folder())
        if as_json:
            print_json(revoked)
        else:
            say(f"Revoked {counted(revoked['revoked'], 'token')} for {revoked['project']}.")
    else:
        _serve(Client(), project, current_folder())


def _serve(client: Client, project: str | None, folder: str | None) -> None:
    within = os.environ.get("ROOST_SESSION")

    def call(tool: ToolCall, name: str) -> Message:
        key = os.urandom(16).hex()
        for _ in range(_ATTEMPTS):  # if the server goes in the middle, the id keeps a repeat from counting
            try:
                return client.call_tool(
                    id=key,
                    name=tool.name,
                    arguments=tool.arguments,
                    project=project,
                    folder=folder,
                    within=within,
                    client=name,
                )
            except Refusal as refusal:
                failure = refusal
                if not isinstance(refusal, Unreachable):
                    break
        return tool_result(str(failure), is_error=True)

    serve(client.tool_catalogue(), call, finishes_calls=True)
