"""What opencode takes along to a private home."""

import json
import posixpath
import re

from roost.agents.belongings import Belongings, Move, keys_among
from roost.agents.documents import parse_json
from roost.agents.harness import Surroundings
from roost.agents.opencode.probes import KEY_VARIABLES
from roost.agents.opencode.settings import (
    INLINE,
    own_folder,
    parse_file,
    refuse_broken,
    settings_files,
)

_KINDS = ("agent", "command", "mode", "skill", "theme")
_COPIES = ("AGENTS.md", "tui.json", *_KINDS, *(f"{kind}s" for kind in _KINDS))
# These lead to programs that aren't there, or may hold the keys of other services.
_SETTINGS_THAT_STAY = ("mcp", "plugin", "plugins")
_SWITCHES = (
    INLINE,
    "OPENCODE_PERMISSION",
    "OPENCODE_DISABLE_*",
    "OPENCODE_ENABLE_*",
    "OPENCODE_EXPERIMENTAL*",
)
_VARIABLE, _FILE = re.compile(r"\{env:(\w+)\}"), re.compile(r"\{file:([^}]+)\}")


async def belongings(outside: Surroundings, move: Move) -> Belongings:
    texts = await settings_files(outside)
    refuse_broken(texts)
    files = {path: _kept(text, path, move) for path, text in texts.items()}
    folders = (
        own_folder(outside, "XDG_CONFIG_HOME", ".config"),
        *filter(None, [outside.environment.get("OPENCODE_CONFIG_DIR")]),
    )
    copies = [f"{folder}/{name}" for folder in folders for name in _COPIES]
    for path, text in files.items():
        for name in _FILE.findall(text):
            source = name if name.startswith("~/") else posixpath.join(posixpath.dirname(path), name)
            copies.append(source)
            files[path] = files[path].replace(f"{{file:{name}}}", f"{{file:{move.inside(source)}}}")
    named = _VARIABLE.findall("".join((*files.values(), outside.environment.get(INLINE, ""))))
    login_file = f"{own_folder(outside, 'XDG_DATA_HOME', '.local/share')}/auth.json"
    keys, left = keys_among(parse_json(await outside.read(login_file)) or {}, "api")
    keys |= {"openai": move.chatgpt.for_others()} if move.chatgpt else {}
    return Belongings(
        variables=(*KEY_VARIABLES, *_SWITCHES, *named),
        folder_variables=("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
        files=files,
        copies=tuple(copies),
        login={login_file: json.dumps(keys) if keys else None},
        logins_left_behind=left,
    )


def _kept(text: str, path: str, move: Move) -> str:
    settings = parse_file(text) or {}
    kept = move.without(_SETTINGS_THAT_STAY, settings, path)
    return text if kept == settings else json.dumps(kept, ensure_ascii=False)
