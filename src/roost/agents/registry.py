"""The table of harnesses. Any other name is that of an agent that speaks ACP."""

import re
import shlex

from roost.agents.acp.harness import AcpAgent
from roost.agents.acp.known import KNOWN
from roost.agents.archives import Archive
from roost.agents.claude.archive import ClaudeArchive
from roost.agents.claude.cloud import ClaudeCloud
from roost.agents.claude.harness import ClaudeCode
from roost.agents.cloud import Cloud
from roost.agents.codex.archive import CodexArchive
from roost.agents.codex.cloud import CodexCloud
from roost.agents.codex.harness import Codex
from roost.agents.harness import Harness
from roost.agents.opencode.archive import OpencodeArchive
from roost.agents.opencode.harness import Opencode
from roost.agents.pi.archive import PiArchive
from roost.agents.pi.harness import Pi
from roost.agents.scripted.harness import Scripted
from roost.model.errors import NotFound
from roost.model.setting_types import Setting, Settings, harness_command_setting, split_command

_ALL: tuple[Harness, ...] = (ClaudeCode(), Codex(), Opencode(), Pi(), Scripted())
_ACP_KEY = re.compile(r"acp\.([a-z0-9][a-z0-9_-]*)(\..*)?")

HARNESSES = {harness.facts.name: harness for harness in _ALL}
REAL_HARNESSES = {name: harness for name, harness in HARNESSES.items() if harness.facts.real}
CLOUDS: dict[str, Cloud] = {ClaudeCode.facts.name: ClaudeCloud(), Codex.facts.name: CodexCloud()}
# Of those whose own records roost can read.
ARCHIVES: dict[str, Archive] = {
    "claude": ClaudeArchive(),
    "codex": CodexArchive(),
    "opencode": OpencodeArchive(),
    "pi": PiArchive(),
}


def harness_named(name: str, settings: Settings) -> Harness:
    """For a name that a user gives."""
    if name not in harness_names(settings):
        usual = ", ".join([*REAL_HARNESSES, *configured_agents(settings)])
        raise NotFound(
            f"There is no harness named {name}.",
            hint=f"Choose one of {usual}, or an ACP agent such as gemini.",
        )
    return adapter_of(name)


def adapter_of(name: str) -> Harness:
    """For the name that a session or a process has stored, whose setting may be gone by now."""
    return HARNESSES.get(name) or AcpAgent(name)


def harness_names(settings: Settings) -> list[str]:
    return [*HARNESSES, *sorted({*KNOWN, *configured_agents(settings)})]


def configured_agents(settings: Settings) -> list[str]:
    """The ACP agents whose command the user has set."""
    return sorted(name for key in settings.chosen if (name := _agent_in(key)))


def command_setting(harness: Harness) -> Setting[str]:
    name, program = harness.facts.name, harness.facts.program
    if name in HARNESSES:
        return harness_command_setting(name, program)
    about = f"The command that runs {name} as an ACP agent, split as a shell would."
    return Setting(f"acp.{name}.command", shlex.join(program), about, check=split_command, confidential=True)


def agent_settings(key: str) -> list[Setting[str]]:
    """Those of the ACP agent that a key names. The key itself may be none of them, as in another case."""
    return [command_setting(AcpAgent(name))] if (name := _agent_in(key.lower())) else []


def _agent_in(key: str) -> str | None:
    found = _ACP_KEY.fullmatch(key)
    return found[1] if found and found[1] not in HARNESSES else None
