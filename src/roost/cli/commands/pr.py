from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.output import Style, note, print_json, say
from roost.cli.progress import progress
from roost.cli.sheets import print_facts, print_section
from roost.model.text import counted

if TYPE_CHECKING:
    from roost.wire.pull_requests import PullRequest

_STYLES: dict[str, Style] = {
    **dict.fromkeys(("merged", "passed", "approved"), "green"),
    **dict.fromkeys(("closed", "failed", "changes_requested"), "red"),
    "running": "yellow",
}


@click.command()
@worktree_argument
@click.option("--send", is_flag=True, help="Give its new comments and a failed CI result to the agent.")
@click.option("--no-refresh", is_flag=True, help="Go by what roost last heard, and don't ask the forge.")
@json_option
def pr(reference: str | None, send: bool, no_refresh: bool, as_json: bool) -> None:
    """Show a worktree's pull request: its state, CI result and review.

    \b
    Examples:
      roost pr login
      roost pr login --send
    """
    client = connect()
    worktree = worktree_named(client, reference)
    found = worktree["pull_request"]
    if not found or not no_refresh:
        with progress("Asking the forge"):
            found = client.refresh_pull_request(worktree["id"])
    sent = client.send_pull_request_feedback(worktree["id"]) if send else None
    if as_json:
        print_json(sent or found)
    elif sent:
        say(f"Sent {counted(len(sent['comments']), 'comment')} to the session {sent['session']}.")
        for notice in sent["notices"]:
            note(notice)
    else:
        _show(found, worktree["name"])


def _show(found: PullRequest, name: str) -> None:
    def coloured(word: str) -> tuple[str, Style]:
        return word.replace("_", " "), _STYLES.get(word, "plain")

    say(f"#{found['number']} {found['title']}")
    is_open, pending = found["state"] == "open", found["pending_comments"]
    print_facts(
        {
            "State": coloured("draft" if found["draft"] and is_open else found["state"]),
            "Branch": f"{found['branch']} into {found['base']}",
            "CI": coloured(found["ci"]) if is_open else None,
            "Review": coloured(found["review"]),
            "Comments": f"{pending:,} not sent; `roost comments {name}` lists them" if pending else None,
            "URL": found["url"],
            "Out of date": (found["problem"], "yellow") if found["problem"] else None,
        }
    )
    failed = [job for job in found["jobs"] if job["state"] == "failed" and is_open]
    print_section("Failed in CI", (f"{job['name']}  {job['url'] or ''}" for job in failed))
    if is_open and (failed or pending):
        print(flush=True)
        note(f"`roost pr {name} --send` gives this to the agent.")
