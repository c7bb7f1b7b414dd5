"""Nothing outside `agents/` asks which harness it has."""

import ast
from pathlib import Path

import roost
from roost.agents.acp.known import KNOWN
from roost.agents.registry import HARNESSES

SOURCE = Path(roost.__file__).parent


def names_in(source):
    """Any use of a name needs it spelled out, or an adapter's module."""
    for node in ast.walk(ast.parse(source)):
        if (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and node.value in {*HARNESSES, *KNOWN}
        ):
            yield node.value
        elif isinstance(node, ast.ImportFrom):
            modules = (f"{node.module}.{name.name}.".split(".") for name in node.names)
            yield from (m[2] for m in modules if m[:2] == ["roost", "agents"] and m[2] in {*HARNESSES, "acp"})


def test_a_harness_is_named_only_by_its_own_command_and_the_demo():
    found = {
        str(path.relative_to(SOURCE)): names
        for path in SOURCE.rglob("*.py")
        if not path.is_relative_to(SOURCE / "agents") and (names := sorted(set(names_in(path.read_text()))))
    }
    four = ["claude", "codex", "opencode", "pi"]
    commands = {f"cli/commands/{name}.py": [name] for name in four}
    homonyms = {"cli/commands/demo.py": ["scripted"], "holder/ghostty.py": ["cursor"]}
    homonyms["cli/commands/code.py"] = homonyms["cli/vscode.py"] = ["cursor"]  # the editor
    homonyms["slack/web_api.py"] = ["cursor"]  # of a page
    homonyms["model/accounts.py"] = ["claude", "codex", "gemini"]  # providers of accounts
    commands["cli/commands/account/providers.py"] = ["codex"]  # its login, on a machine with no server
    demos = {f"cli/demo/{name}.py": ["scripted"] for name in ("board", "tour")}
    assert found == commands | homonyms | demos | {"cli/main.py": four}
