"""The agents that need no setting. Their commands come from their own documentation."""

from typing import NamedTuple


class Known(NamedTuple):
    title: str
    command: str


KNOWN = {
    "auggie": Known("Auggie", "auggie --acp"),
    "cline": Known("Cline", "cline --acp"),
    "codebuddy": Known("CodeBuddy", "codebuddy --acp"),
    "copilot": Known("GitHub Copilot", "copilot --acp"),
    "cursor": Known("Cursor", "cursor-agent acp"),
    "devin": Known("Devin", "devin acp"),
    "droid": Known("Factory Droid", "droid exec --output-format acp"),
    "gemini": Known("Gemini CLI", "gemini --acp"),
    "goose": Known("Goose", "goose acp"),
    "grok": Known("Grok", "grok agent stdio"),
    "junie": Known("Junie", "junie --acp=true"),
    "kilo": Known("Kilo", "kilo acp"),
    "kimi": Known("Kimi CLI", "kimi acp"),
    "kiro": Known("Kiro", "kiro-cli-chat acp"),
    "qoder": Known("Qoder", "qodercli --acp"),
    "qwen": Known("Qwen Code", "qwen --acp"),
    "vibe": Known("Mistral Vibe", "vibe-acp"),
}
