"""What a reader of a chat is shown before they allow a tool."""

from inline_snapshot import snapshot

from roost.agents.notebook import unified_diff
from roost.agents.requests import permission_for
from roost.cli.chat.printer import Printer


def printed_at_a_permission(name, subject, diff=""):
    call = {"kind": "tool", "number": 1, "name": name, "subject": subject, "diff": diff, "images": []}
    ask = {"kind": "permission", "number": 2, "text": permission_for(name, subject).reason, "choices": []}
    pieces = []
    Printer(pieces.append, plain=True).print([call | {"state": "running"}, ask | {"state": "open"}])
    return "".join(pieces)


def test_a_permission_shows_every_line_of_a_command():
    assert printed_at_a_permission("Bash", "ls") == "▸ Bash  ls\n? Allow Bash: ls\n"
    assert printed_at_a_permission("Bash", "echo fine\nrm -r build") == snapshot("""\
▸ Bash  echo fine …
▸ Bash  echo fine
  rm -r build
? Allow Bash: echo fine ⏎ rm -r build
""")
    long = f"echo {'fine ' * 60}; rm -r build"
    assert long in printed_at_a_permission("Bash", long)


def test_a_permission_shows_every_line_of_an_edit():
    diff = unified_diff("a.sql", "-- a comment\n", "".join(f"line {number}\n" for number in range(20)))
    lines = printed_at_a_permission("Edit", "a.sql", diff).splitlines()
    assert {"  --- a comment", "  +line 19"} <= set(lines)
    assert "  +++ a.sql" not in lines
