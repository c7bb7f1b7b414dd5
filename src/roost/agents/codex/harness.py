"""Codex behind the harness seam."""

from roost.agents.harness import Command, HarnessFacts, Launch, Model, Reader, SignIn, Surroundings
from roost.agents.versions import installed_version
from roost.model.errors import Refusal
from roost.model.options import Options


class Codex:
    facts = HarnessFacts(
        name="codex",
        title="Codex",
        program=("codex",),
        tested_version="0.177.3",
        install_hint="Install it with `npm install -g @openai/codex`.",
    )

    async def version(self, around: Surroundings) -> str | None:
        return await installed_version(around, around.program)

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return SignIn(None, "not asked")

    async def models(self, around: Surroundings) -> list[Model]:
        raise Refusal("roost can't list the models of Codex yet.", hint="Run `codex` itself.")

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        raise Refusal("roost can't launch Codex yet.", hint="Run `codex` itself.")

    def reader(self) -> Reader:
        raise NotImplementedError
