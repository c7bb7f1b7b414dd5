"""Claude Code behind the harness seam."""

from roost.agents.harness import Command, HarnessFacts, Launch, Model, Reader, SignIn, Surroundings
from roost.agents.versions import installed_version
from roost.model.errors import Refusal
from roost.model.options import Options


class ClaudeCode:
    facts = HarnessFacts(
        name="claude",
        title="Claude Code",
        program=("claude",),
        tested_version="2.1.358",
        install_hint="Install it with `npm install -g @anthropic-ai/claude-code`.",
    )

    async def version(self, around: Surroundings) -> str | None:
        return await installed_version(around, around.program)

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return SignIn(None, "not asked")

    async def models(self, around: Surroundings) -> list[Model]:
        raise Refusal("roost can't list the models of Claude Code yet.", hint="Run `claude` itself.")

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        raise Refusal("roost can't launch Claude Code yet.", hint="Run `claude` itself.")

    def reader(self) -> Reader:
        raise NotImplementedError
