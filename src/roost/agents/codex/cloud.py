"""Codex Cloud. Older versions have a `cloud` command, which submits a task and lists them.

Newer ones have `exec --cloud` and no list: that command stays until the turn is over, and prints its events.
"""

import re

from roost.agents.arguments import Arguments
from roost.agents.cloud import Launcher, Receipt, help_of
from roost.agents.codex.grammar import GRAMMAR
from roost.agents.documents import json_lines, list_at, parse_json, text_at
from roost.agents.harness import Surroundings
from roost.agents.nesting import without_enclosing_agent
from roost.agents.probes import no_answer
from roost.model.cloud import CloudState
from roost.model.errors import Invalid, Refusal
from roost.model.options import Options
from roost.model.setting_types import Setting, Settings

ENVIRONMENT = Setting(
    "harness.codex.cloud_environment",
    "",
    "The id of the environment in Codex Cloud.",
    per_project=True,
    delegated=True,
)

_FLAG = re.compile(r"^\s+--cloud\b", re.M)
_COMMAND = re.compile(r"^ {1,4}cloud\b", re.M)
_LINK = re.compile(r"https://chatgpt\.com/codex/(?:[\w-]+/)+([\w-]+)", re.A)
_THREAD = re.compile(r"[\w-]+", re.A)
_MOST_PAGES = 5
_LISTED: dict[str, CloudState] = {
    "pending": "working",
    "ready": "ready",
    "applied": "ready",
    "error": "failed",
}
_EVENTS: dict[str, CloudState] = {"turn.completed": "ready", "turn.failed": "failed"}


class CodexCloud:
    settings = (ENVIRONMENT,)

    async def launcher(self, around: Surroundings, options: Options, settings: Settings) -> Launcher:
        arguments = Arguments(GRAMMAR, around.program, options.arguments)
        arguments.refuse_words()
        arguments.take("--cloud")
        environment = next(reversed(arguments.take("--env")), settings[ENVIRONMENT]).strip()
        if not environment:
            raise Invalid(
                "Codex Cloud needs the id of an environment for this repository.",
                hint="Find it in Codex's settings on chatgpt.com, "
                f"and run `roost config set {ENVIRONMENT.key} ID --project PROJECT`.",
            )
        program, variables = arguments.program, without_enclosing_agent(around.environment)
        told = await help_of("Codex", around, program)
        own = ("--env", environment, *arguments.flags())
        if _FLAG.search(told):
            has_model = options.model and not arguments.yields("--model", "--model")
            model = ("--model", str(options.model)) if has_model else ()
            command = (*program, "exec", "--cloud", *own, *model, "--json")
            return Launcher(command, ("--",), variables, notices=tuple(arguments.notices))
        if not _COMMAND.search(told):
            raise Refusal(
                "This version of Codex has neither `cloud` nor --cloud.",
                hint="Update it with `npm install -g @openai/codex`.",
            )
        # The first versions with `cloud exec` take no branch.
        takes_branch = "--branch" in (await around.run([*program, "cloud", "exec", "--help"])).stdout
        return Launcher(
            (*program, "cloud", "exec", *own),
            ("--",),
            variables,
            branch_flag="--branch" if takes_branch else None,
            notices=("--model is left out: this version's cloud chooses its own.",) if options.model else (),
        )

    def receipt(self, printed: str) -> Receipt | None:
        plain = (line for line in printed.splitlines() if not line.startswith("{"))
        if found := next(filter(None, map(_LINK.search, plain)), None):
            return Receipt(found[1], found[0])
        events = json_lines(printed)
        thread = next(filter(None, (text_at(event, "thread_id") for event in events)), "")
        # A thread with no turn has not been given the prompt.
        if _THREAD.fullmatch(thread) and any(text_at(each, "type").startswith("turn.") for each in events):
            return Receipt(thread, f"codex://threads/{thread}")
        return None

    def obstacle(self, printed: str) -> str | None:
        return None

    async def state(self, around: Surroundings, work_id: str, printed: str) -> CloudState | None:
        if kinds := [text_at(event, "type") for event in json_lines(printed)]:
            return next((_EVENTS[kind] for kind in reversed(kinds) if kind in _EVENTS), None)
        program = Arguments(GRAMMAR, around.program).program
        if not _COMMAND.search(await help_of("Codex", around, program)):
            return None
        cursor: tuple[str, ...] = ()
        for _ in range(_MOST_PAGES):
            output = await around.run([*program, "cloud", "list", "--json", *cursor])
            if output.status != 0 or not (page := parse_json(output.stdout)):
                raise no_answer("Codex", "list its cloud's tasks", output)
            for task in list_at(page, "tasks"):
                if text_at(task, "id") == work_id:
                    return _LISTED.get(text_at(task, "status").lower())
            if not text_at(page, "cursor"):
                break
            cursor = ("--cursor", text_at(page, "cursor"))
        return None
