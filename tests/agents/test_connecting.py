import json
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from roost.home import Home
from roost.model.access import LOCAL_USER_ID
from roost.model.errors import Refusal
from roost.model.records import User
from roost.workbench.harnesses.connect import connect, disconnect

COMMAND = ["/opt/my tools/roost", "mcp"]
CONFIGS = {
    "claude": [
        "",
        "{}",
        '{"a":1.50,"b":"\\u00e9"}',
        '{\n  "mcpServers": {},\n  "projects": {"/a": {"mcpServers": {"roost": {}}}}\n}\n',
        '{\n  "mcpServers": null\n}',
        '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "é"}\r\n\t}\r\n}',
    ],
    "codex": [
        "",
        'model = "m"  # no last line break',
        "[mcp_servers]\n",
        '# Mine\r\n[mcp_servers.other]\r\n  command = "x"\r\n\r\n[tui]\r\n# The end\r\n',
        'mcp_servers = { other = { command = "x" } }\n',
        'mcp_servers.other.command = "x"\n[tui]\n',
        'notes = """\n[mcp_servers.roost]\nx\n"""\n',
    ],
}


class Agent:
    def __init__(self, harness, scratch):
        self.harness = harness
        self.environment = {"HOME": str(scratch / "user")}
        self.config = scratch / "user" / {"claude": ".claude.json", "codex": ".codex/config.toml"}[harness]
        self.skill = scratch / f"user/.{harness}/skills/roost/SKILL.md"
        self.config.parent.mkdir(parents=True)
        self._asker = (
            SimpleNamespace(home=Home(str(scratch / "home"))),
            User(LOCAL_USER_ID, "you", "local", "operator"),
        )

    def connect(self, command=COMMAND):
        return connect(*self._asker, self.harness, self.environment, command, {"ROOST_HOME": "/state"})

    def disconnect(self):
        return disconnect(*self._asker, self.harness, self.environment)

    def entry(self):
        text = self.config.read_text(encoding="utf-8-sig")
        servers = (
            json.loads(text)["mcpServers"] if self.harness == "claude" else tomllib.loads(text)["mcp_servers"]
        )
        return servers["roost"]

    def edit(self, old, new):
        assert old in self.config.read_text()
        self.config.write_text(self.config.read_text().replace(old, new))


@pytest.fixture(params=CONFIGS)
def agent(request, tmp_path):
    return Agent(request.param, tmp_path)


def actions(edits):
    return [edit.action for edit in edits]


@pytest.mark.parametrize(("harness", "config"), [(name, text) for name in CONFIGS for text in CONFIGS[name]])
def test_connecting_only_adds_and_undoing_restores_every_byte(harness, config, tmp_path):
    agent = Agent(harness, tmp_path)
    agent.config.write_bytes(config.encode())
    edits = agent.connect()
    assert actions(edits) == ["changed", "created"]
    assert Path(edits[0].backup).read_bytes() == config.encode()
    entry = agent.entry()
    assert ([entry["command"], *entry["args"]], entry["env"]) == (COMMAND, {"ROOST_HOME": "/state"})
    connected = iter(agent.config.read_bytes())
    assert all(byte in connected for byte in config.replace("null", "").encode())

    assert actions(agent.connect()) == ["unchanged", "unchanged"]
    assert actions(agent.connect(["/moved/roost", "mcp"])) == ["changed", "unchanged"]
    assert agent.entry()["command"] == "/moved/roost"

    assert actions(agent.disconnect()) == ["changed", "removed"]
    assert agent.config.read_bytes() == config.encode()
    assert actions(agent.disconnect()) == ["unchanged", "unchanged"]


def test_a_config_that_roost_made_is_private_and_goes_again(agent):
    assert actions(agent.connect()) == ["created", "created"]
    assert agent.config.stat().st_mode & 0o777 == 0o600
    assert actions(agent.disconnect()) == ["removed", "removed"]
    assert not agent.config.exists()
    assert not agent.skill.parent.exists()


def test_links_and_permissions_stay(agent, tmp_path):
    kept = tmp_path / "dotfile"
    kept.touch()
    kept.chmod(0o640)
    agent.config.symlink_to(kept)
    backup = Path(agent.connect()[0].backup)
    assert agent.config.is_symlink()
    assert "roost" in kept.read_text()
    assert [path.stat().st_mode & 0o777 for path in (kept, backup)] == [0o640, 0o600]


def test_later_changes_to_claudes_config_stay(tmp_path):
    agent = Agent("claude", tmp_path)
    agent.config.write_text('{\n    "a": 1\n}\n')
    agent.connect()
    agent.edit("600000", "900000")
    agent.edit("\n        }\n    }", '\n        },\n        "mine": {}\n    }')
    assert actions(agent.connect()) == ["unchanged", "unchanged"]
    agent.disconnect()
    assert agent.config.read_text() == '{\n    "a": 1,\n    "mcpServers": {\n        "mine": {}\n    }\n}\n'


def test_later_changes_to_codexs_config_stay(tmp_path):
    agent = Agent("codex", tmp_path)
    agent.config.write_text("a = 1\n")
    agent.connect()
    agent.edit("= 600\n", "= 900\n\n[mcp_servers.roost.tools.ask_user]\nb = 2\n\n# Mine\n[tui]\nc = 3\n")
    assert actions(agent.connect()) == ["unchanged", "unchanged"]
    agent.disconnect()
    assert agent.config.read_text() == "a = 1\n\n# Mine\n[tui]\nc = 3\n"


def test_an_edited_skill_stays(agent):
    agent.connect()
    edited = agent.skill.read_text().replace("## Work\n", "## Work\nBe brief.\n")
    agent.skill.write_text(edited)
    assert agent.connect()[1].action == agent.disconnect()[1].action == "unchanged"
    assert agent.skill.read_text() == edited


@pytest.mark.parametrize(
    ("harness", "config", "cause"),
    [
        ("claude", b'{\n"a": }', "not valid JSON at line 2"),
        ("claude", b'{"mcpServers": []}', "not a JSON object"),
        ("claude", b'{"mcpServers": {"roost": {"url": "u"}}}', "another MCP server named roost"),
        ("codex", b"a = ", "not valid TOML"),
        ("codex", b"# \xe9", "not UTF-8"),
        ("codex", b'[mcp_servers.roost]\nurl = "u"', "another MCP server named roost"),
    ],
)
def test_a_refusal_changes_nothing(harness, config, cause, tmp_path):
    agent = Agent(harness, tmp_path)
    agent.config.write_bytes(config)
    with pytest.raises(Refusal, match=cause):
        agent.connect()
    assert agent.config.read_bytes() == config
    assert not agent.skill.exists()


def test_the_environment_says_where_the_config_is(agent, tmp_path):
    agent.environment |= dict.fromkeys(["CLAUDE_CONFIG_DIR", "CODEX_HOME"], str(tmp_path / "work"))
    assert [edit.path for edit in agent.connect()] == [
        str(tmp_path / "work" / agent.config.name),
        str(tmp_path / "work/skills/roost/SKILL.md"),
    ]
