"""Asking pi about its sign-in, its models and its files. No question reaches a model."""

import json

from roost.agents.arguments import Arguments
from roost.agents.documents import Document, json_lines, list_at, table_at, text_at
from roost.agents.harness import Model, Output, SignIn, Surroundings
from roost.agents.pi.grammar import arguments_of
from roost.agents.probes import no_answer
from roost.model.errors import Refusal
from roost.model.options import Options

# The user's flags that bear on which models it has, and which of them it starts with.
_SWITCHES = ("--approve", "--no-approve", "--no-extensions")
_WITH_VALUES = ("--agent-dir", "--extension", "--provider", "--model", "--models", "--thinking")


async def sign_in(around: Surroundings, options: Options) -> SignIn:
    arguments = arguments_of(around.program, options.arguments)
    if arguments.first_of("--api-key"):
        return SignIn(True, "with --api-key")
    try:
        _, available = await _state_and_models(around, arguments)
    except Refusal as refusal:
        return SignIn(None, refusal.message)
    providers = sorted({text_at(model, "provider") for model in available})
    return SignIn(True, f"to {', '.join(providers)}") if providers else SignIn(False, "not signed in")


async def models(around: Surroundings) -> list[Model]:
    state, available = await _state_and_models(around, arguments_of(around.program))
    if not available:
        raise Refusal("pi has no models until it is signed in.", hint="Start `pi`, and run /login.")
    return [_model(entry, state) for entry in available]


async def new_conversation(around: Surroundings, arguments: Arguments) -> Document:
    """The state of one, with the file that it would get. Flags, variables and settings all bear on that."""
    flags = [word for folder in arguments.values("--session-dir") for word in ("--session-dir", folder)]
    [state], output = await _ask(around, arguments, flags, "get_state")
    if not state:
        raise no_answer("pi", "start a conversation", output)
    return state


async def _state_and_models(around: Surroundings, arguments: Arguments) -> tuple[Document, list[Document]]:
    """Its state at the start, and the models that it has a key or login for.

    `--list-models` has neither the default nor the thinking levels.
    """
    (state, listing), output = await _ask(
        around, arguments, ["--no-session"], "get_state", "get_available_models"
    )
    if "models" not in listing:
        raise no_answer("pi", "list its models", output)
    return state, [entry for entry in list_at(listing, "models") if text_at(entry, "id")]


async def _ask(
    around: Surroundings, arguments: Arguments, flags: list[str], *questions: str
) -> tuple[list[Document], Output]:
    argv = [
        *arguments.program,
        *(flag for flag in _SWITCHES if arguments.first_of(flag)),
        *(word for flag in _WITH_VALUES for value in arguments.values(flag) for word in (flag, value)),
        *("--mode", "rpc", "--offline", *flags),
    ]
    stdin = "".join(json.dumps({"type": question}) + "\n" for question in questions)
    output = await around.run([*argv, "--no-mcp"], stdin=stdin, until=questions[-1])
    if "--no-mcp" in output.stderr:  # a version from before MCP
        output = await around.run(argv, stdin=stdin, until=questions[-1])
    answers = {text_at(line, "command"): table_at(line, "data") for line in json_lines(output.stdout)}
    return [answers.get(question, {}) for question in questions], output


def _model(entry: Document, state: Document) -> Model:
    is_default = full_id(entry) == full_id(table_at(state, "model"))
    efforts = _efforts(entry)
    return Model(
        id=full_id(entry),
        name=text_at(entry, "name") or text_at(entry, "id"),
        efforts=efforts,
        default=is_default,
        default_effort=text_at(state, "thinkingLevel") or None if is_default and efforts else None,
        aliases=(text_at(entry, "id"),),
    )


def full_id(entry: Document) -> str:
    return f"{text_at(entry, 'provider')}/{text_at(entry, 'id')}"


def _efforts(entry: Document) -> tuple[str, ...]:
    """A model has the lower levels unless it maps them to null, and the top two only if it maps them."""
    levels = {"low": "low", "medium": "medium", "high": "high", "xhigh": None, "max": None}
    mapped = levels | table_at(entry, "thinkingLevelMap")
    return tuple(level for level in levels if entry.get("reasoning") and mapped[level] is not None)
