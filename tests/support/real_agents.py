"""The real agent CLIs, set up in a scratch home to talk to a scripted model."""

import json
import shutil
from pathlib import Path

import tomlkit

from roost.agents.documents import merged
from tests.support.models.messages import MessagesApi
from tests.support.models.responses import ResponsesApi

PROGRAMS = Path(__file__).parents[2] / ".tools/agents/node_modules/.bin"
FAKE_KEY = "sk-fake-key-for-the-scripted-model"


class RealAgent:
    """A user who has the CLI installed and signed in. It changes the `environment` that it is given."""

    name: str
    key_variable: str

    def __init__(self, environment, model):
        node = shutil.which("node")
        assert (PROGRAMS / self.name).exists(), f"{self.name} is missing: run scripts/install-agents."
        assert node, "The agent CLIs need Node.js."
        self.environment = environment
        self.model = model
        self.home = Path(environment["HOME"])
        environment["PATH"] = f"{PROGRAMS}:{environment['PATH']}:{Path(node).parent}"
        environment[self.key_variable] = FAKE_KEY


class RealClaude(RealAgent):
    name = "claude"
    key_variable = "ANTHROPIC_API_KEY"
    api = MessagesApi()

    def __init__(self, environment, model):
        super().__init__(environment, model)
        environment.update(
            ANTHROPIC_BASE_URL=model.url,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            CLAUDE_CODE_MAX_RETRIES="0",
        )
        self.settings_file = self.home / ".claude/settings.json"
        self.remember(hasCompletedOnboarding=True, customApiKeyResponses={"approved": [FAKE_KEY[-20:]]})

    def configure(self, **settings):
        _add_to(self.settings_file, json, settings)

    def remember(self, **state):
        """Add to what Claude Code keeps about its user and their projects."""
        _add_to(self.home / ".claude.json", json, state)

    def trust(self, folder):
        self.remember(projects={str(folder): {"hasTrustDialogAccepted": True}})

    def dollars_at_opus_prices(self):
        """For all that the model has reported. The prices are for a million tokens of each kind."""
        reported = self.model.reported
        return sum(4 * t.fresh + 5 * t.cache_written + 0.2 * t.cached + 20 * t.output for t in reported) / 1e6

    def subscribe(self):
        """Only an account with a plan is told when its limit resets."""
        self.environment["CLAUDE_CODE_OAUTH_TOKEN"] = self.environment.pop(self.key_variable)

    def sign_out(self):
        del self.environment[self.key_variable], self.environment["ANTHROPIC_BASE_URL"]


class RealCodex(RealAgent):
    name = "codex"
    key_variable = "SCRIPTED_MODEL_KEY"
    api = ResponsesApi()

    def __init__(self, environment, model):
        super().__init__(environment, model)
        self.settings_file = self.home / ".codex/config.toml"
        provider = {
            "name": "Scripted",
            "base_url": f"{model.url}/v1",
            "env_key": self.key_variable,
            "request_max_retries": 0,
            "stream_max_retries": 0,
        }
        self.configure(
            model_provider="scripted",
            model_providers={"scripted": provider},
            check_for_update_on_startup=False,
            analytics={"enabled": False},
            features={"daemon_auto_start": False, "default_mode_request_user_input": True},
        )

    def configure(self, **settings):
        _add_to(self.settings_file, tomlkit, settings)

    def trust(self, folder):
        self.configure(projects={str(folder): {"trust_level": "trusted"}})

    def sign_out(self):
        del self.environment[self.key_variable]
        self.configure(model_provider="openai")


def _add_to(path, language, additions):
    present = language.loads(path.read_text()) if path.exists() else {}
    plain = present.unwrap() if isinstance(present, tomlkit.TOMLDocument) else present
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(language.dumps(merged(plain, additions)))
