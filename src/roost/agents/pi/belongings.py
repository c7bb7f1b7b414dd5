"""What pi takes along to a private home."""

import json
import re
from collections.abc import Sequence

from roost.agents.belongings import Belongings, Move, keys_among
from roost.agents.harness import Surroundings
from roost.agents.pi.grammar import arguments_of
from roost.agents.pi.settings import INSTRUCTION_FILES, config_folder, nearest_decided, read_json

_COPIES = (
    *INSTRUCTION_FILES,
    *("SYSTEM.md", "APPEND_SYSTEM.md", "keybindings.json", "models.json", "prompts", "skills", "themes"),
)
# These lead to programs and folders that aren't there.
_SETTINGS_THAT_STAY = ("packages", "extensions", "sessionDir", "shellPath")
_SWITCHES = ("PI_OFFLINE", "PI_SKIP_VERSION_CHECK", "PI_TELEMETRY", "PI_CACHE_RETENTION")
_VARIABLE = re.compile(r"\$\{?(\w+)")


async def belongings(outside: Surroundings, move: Move, key_variables: Sequence[str]) -> Belongings:
    folder = config_folder(outside, arguments_of(outside.program))
    settings_file, trust_file, login_file = (f"{folder}/{n}.json" for n in ("settings", "trust", "auth"))
    settings = move.without(_SETTINGS_THAT_STAY, await read_json(outside, settings_file), settings_file)
    keys, left = keys_among(await read_json(outside, login_file), "api_key")
    keys |= {"openai-codex": move.chatgpt.for_others()} if move.chatgpt else {}
    named = _VARIABLE.findall(json.dumps([keys, await read_json(outside, f"{folder}/models.json")]))
    # Unless the user has said no: whatever the worktree's settings start is fenced in too.
    decisions = await read_json(outside, trust_file)
    decided = nearest_decided(decisions, move.user_checkout or "/")
    trust = {move.worktree: decisions[str(decided)] if decided else True}
    return Belongings(
        variables=(*key_variables, *_SWITCHES, *named),
        folder_variables=("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"),
        files={settings_file: json.dumps(settings), trust_file: json.dumps(trust)},
        copies=(*(f"{folder}/{name}" for name in _COPIES), f"{move.users_home}/.agents/skills"),
        login={login_file: json.dumps(keys) if keys else None},
        logins_left_behind=left,
    )
