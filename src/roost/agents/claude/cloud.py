"""Claude Code on the web. Its CLI starts a session there, and can't say how one stands."""

import re

from roost.agents.arguments import Arguments
from roost.agents.claude.grammar import CHOOSE_A_CONVERSATION, GRAMMAR
from roost.agents.cloud import Launcher, Receipt, help_of
from roost.agents.harness import Surroundings
from roost.agents.nesting import without_enclosing_agent
from roost.model.cloud import CloudState
from roost.model.errors import Refusal
from roost.model.options import Options
from roost.model.setting_types import Settings

_FLAG = re.compile(r"^\s+--cloud\b", re.M)
_LINK = re.compile(r"https://claude\.ai/code/([\w-]+)(?:\?[\w=&%-]+)?", re.A)
# It may move the cursor in place of printing a space.
_TRUST = re.compile(r"trust\s*this\s*(folder|workspace|project|directory|repo)", re.I)
_CHOICE = "❯"  # noqa: RUF001


class ClaudeCloud:
    settings = ()

    async def launcher(self, around: Surroundings, options: Options, settings: Settings) -> Launcher:
        arguments = Arguments(GRAMMAR, around.program, options.arguments)
        arguments.refuse_words()
        arguments.refuse(
            (*CHOOSE_A_CONVERSATION, "--cloud", "--print"), "can't go with --open cloud", "Leave it out."
        )
        if not _FLAG.search(await help_of("Claude Code", around, arguments.program)):
            raise Refusal("This version of Claude Code has no --cloud.", hint="Run `claude update`.")
        has_model = options.model and not arguments.yields("--model", "--model")
        model = ("--model", str(options.model)) if has_model else ()
        return Launcher(
            (*arguments.program, *arguments.flags(), *model),
            ("--cloud",),
            without_enclosing_agent(around.environment),
            terminal=True,  # without one, --cloud only writes to a session that exists
            notices=tuple(arguments.notices),
        )

    def receipt(self, printed: str) -> Receipt | None:
        # The line before it has the title, which may hold a link too.
        lines = (line for line in printed.splitlines() if not line.lstrip().startswith("Created"))
        found = next(filter(None, map(_LINK.search, lines)), None)
        return Receipt(found[1], found[0]) if found else None

    def obstacle(self, printed: str) -> str | None:
        if _TRUST.search(printed) and _CHOICE in printed:
            return "It asks whether you trust the repository. Run `claude` there once, and answer that."
        return None

    async def state(self, around: Surroundings, work_id: str, printed: str) -> CloudState | None:
        return None
