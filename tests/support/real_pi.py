"""The real pi, set up in a scratch home to talk to a scripted model."""

import json
from dataclasses import replace
from pathlib import Path

from tests.support.models.messages import MessagesApi
from tests.support.models.steps import Call, Run, Write
from tests.support.real_agents import FAKE_KEY

PROGRAMS = Path(__file__).parents[2] / ".tools/pi/node_modules/.bin"  # with the Node that it needs
DOLLARS_A_TOKEN = 0.001  # of the model `priced`
_ASKS_BEFORE_A_COMMAND = """
export default (pi) => pi.on("tool_call", async ({ toolName, input }, ctx) => {
  if (toolName !== "bash" || (await ctx.ui.confirm(`Run ${input.command}?`, ""))) return;
  return { block: true, reason: "No." };
});
"""


class PiMessagesApi(MessagesApi):
    """The same API, with pi's names for the tools."""

    def events(self, step, body, tokens):
        match step:
            case Write(path, text):
                step = Call("write", {"path": path, "content": text})
            case Run(command):
                step = Call("bash", {"command": command})
            case Call(tool, _, "roost"):
                step = replace(step, tool=f"roost_{tool}", server=None)
        return super().events(step, body, tokens)


class RealPi:
    """A user who has pi installed and signed in. It changes the `environment` that it is given."""

    name = "pi"
    api = PiMessagesApi()

    def __init__(self, environment, model):
        assert (PROGRAMS / self.name).exists(), "pi is missing: run scripts/install-agents."
        self.environment = environment
        self.model = model
        self.folder = Path(environment["HOME"]) / ".pi/agent"
        environment.update(PATH=f"{PROGRAMS}:{environment['PATH']}", PI_OFFLINE="1", SCRIPTED_KEY=FAKE_KEY)
        able = {"input": ["text", "image"], "reasoning": True, "compat": {"forceAdaptiveThinking": True}}
        prices = dict.fromkeys(("input", "output", "cacheRead", "cacheWrite"), DOLLARS_A_TOKEN * 1e6)
        provider = {
            "baseUrl": model.url,
            "api": "anthropic-messages",
            "apiKey": "$SCRIPTED_KEY",
            "models": [
                {"id": "plain"},
                {"id": "usual", **able},
                {"id": "priced", "cost": prices, "thinkingLevelMap": {"xhigh": "xhigh"}, **able},
            ],
        }
        settings = {"defaultProvider": "scripted", "defaultModel": "usual", "retry": {"enabled": False}}
        self.write("models.json", {"providers": {"scripted": provider}})
        self.write("settings.json", settings)

    def write(self, name, content):
        """A file of its settings folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def configure(self, **settings):
        self.write("settings.json", json.loads((self.folder / "settings.json").read_text()) | settings)

    def ask_before_commands(self):
        """pi has no permissions, but an extension can add them."""
        self.write("extensions/asks.js", _ASKS_BEFORE_A_COMMAND)

    def trust(self, folder):
        self.write("trust.json", {str(folder): True})

    def sign_out(self):
        del self.environment["SCRIPTED_KEY"]
