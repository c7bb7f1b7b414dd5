"""The real opencode, of either major version, set up in a scratch home to talk to a scripted model."""

import json
from pathlib import Path

from roost.agents.documents import merged
from tests.support.models.messages import MessagesApi
from tests.support.models.steps import Ask, Call, Delegate, Run, Write
from tests.support.real_agents import FAKE_KEY

TOOLS = Path(__file__).parents[2] / ".tools"


class OpencodeApi(MessagesApi):
    """The Messages API, with opencode's names for its tools."""

    def __init__(self, major):
        self._major = major

    def events(self, step, body, tokens):
        return super().events(self._worded(step), body, tokens)

    def _worded(self, step):
        is_first = self._major == 1
        match step:
            case Write(path, text):
                return Call("write", {"filePath" if is_first else "path": path, "content": text})
            case Run(command):
                return Call("bash" if is_first else "shell", {"command": command})
            case Ask(question, choices):
                options = [{"label": choice, "description": choice} for choice in choices]
                asked = {"question": question, "header": "Choice", "options": options}
                return Call("question", {"questions": [asked]})
            case Delegate(task):
                kind = {"subagent_type" if is_first else "agent": "general"}
                return Call("task" if is_first else "subagent", {"description": task, "prompt": task} | kind)
            case Call(tool, arguments, str(server)):
                return Call(f"{server}_{tool}", arguments)
        return step


class RealOpencode:
    """A user who has it installed, with one provider. It changes the `environment` that it is given."""

    name = "opencode"

    def __init__(self, environment, model, major):
        programs = TOOLS / f"opencode-{major}/node_modules/.bin"
        assert (programs / self.name).exists(), f"opencode {major} is missing: run scripts/install-agents."
        self.environment = environment
        self.model = model
        self.major = major
        self.settings_file = Path(environment["HOME"]) / ".config/opencode/opencode.json"
        environment.update(
            PATH=f"{programs}:{environment['PATH']}",
            SCRIPTED_MODEL_KEY=FAKE_KEY,
            OPENCODE_DISABLE_MODELS_FETCH="1",
            OPENCODE_DISABLE_AUTOUPDATE="1",
        )
        variants = {effort: {"effort": effort} for effort in ("low", "high")}
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{model.url}/v1", "apiKey": "{env:SCRIPTED_MODEL_KEY}"},
            "models": {
                "plain": {"name": "Plain"},
                "deep": {"name": "Deep", "variants": variants, "cost": {"input": 1000, "output": 2000}},
            },
        }
        self.configure(model="scripted/plain", provider={"scripted": provider})
        self.configure(snapshot=False)  # its own undo, which runs git several times for each step
        self.has_its_packages(self.settings_file.parent)

    def configure(self, **settings):
        present = json.loads(self.settings_file.read_text()) if self.settings_file.exists() else {}
        self.settings_file.parent.mkdir(parents=True, exist_ok=True)
        self.settings_file.write_text(json.dumps(merged(present, settings)))

    def has_its_packages(self, folder):
        """Or version 1 tries for over a minute to install one into each folder of settings."""
        (folder / "node_modules").mkdir(parents=True)
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        (folder / "package-lock.json").write_text(json.dumps(lock))
