import json
from dataclasses import replace

import pytest

from roost.agents.harness import Output, Telemetry
from roost.agents.pi.failures import failure
from roost.agents.pi.harness import Pi
from roost.model.activity import Blocked, ConversationChanged, Heard, ModelReported, Ready, TurnEnded, Worked
from roost.model.errors import Invalid, Refusal
from roost.model.options import Options
from tests.agents.stand_ins import CHECKOUT, HOOK, PRIVATE, WORKTREE, Around, Journal, launch

PI = Pi()
TRUST_FILE = "/home/ada/.pi/agent/trust.json"


async def command(*arguments, program=("pi",), files=None, **options):
    return await PI.command(Around(list(program), files=files or {}), launch(*arguments, **options))


async def flags(*arguments, **options):
    argv = (await command(*arguments, **options)).argv
    return " ".join(argv[argv.index(f"{PRIVATE}/roost.js") + 1 :])


@pytest.mark.parametrize(
    ("arguments", "options", "expected"),
    [
        ([], {"model": "a/b", "effort": "high"}, "--model a/b --thinking high"),
        ([], {"effort": "ultra"}, "--thinking max"),
        (["--thinking", "off"], {"effort": "high"}, "--thinking off"),
        ([], {"readonly": True}, "--tools read,grep,find,ls,roost_*"),
        (["-t", "read"], {}, "--tools read,roost_*"),
        (["-t", "-bash"], {}, "-t -bash"),
        (["-ns", "--later", "x"], {}, "--no-skills --later x"),
        (["-c", "-n", "Mine", "-ne"], {"conversation": "one"}, "--no-extensions --session one"),
        ([], {"program": ["npx", "-y", "pi", "--model", "c"], "model": "d"}, "--model c"),
    ],
)
async def test_flags(arguments, options, expected):
    assert await flags(*arguments, **options) == expected


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ([], {"fast": True}),
        ([], {"approvals": "ask"}),
        ([], {"approvals": "edits"}),
        ([], {"effort": "ultra"}),
        (["--model", "a"], {"model": "b"}),
        (["-nt"], {}),
        (["--no-session"], {}),
    ],
)
async def test_what_cannot_be_honoured_gets_one_line(arguments, options):
    assert len((await command(*arguments, **options)).notices) == 1


@pytest.mark.parametrize(
    "arguments", [["-p"], ["--mode", "rpc"], ["--session", "x"], ["-r"], ["-t", "bash"], ["-ns", "@file"]]
)
async def test_refused_arguments(arguments):
    with pytest.raises(Invalid) as refusal:
        await command(*arguments, readonly=True)
    assert refusal.value.hint


async def test_neither_the_prompt_nor_the_token_is_an_argument():
    wanted = replace(launch(prompt="-x @secret\0"), telemetry=Telemetry("http://roost/metrics", "t0ken"))
    made = await PI.command(Around(["pi"]), wanted)
    wiring = json.loads(made.files["pi-wiring.json"])
    assert (wiring["prompt"], wiring["hook"]) == ("-x @secret\0", list(HOOK))
    assert "secret" not in " ".join(made.argv)
    assert "t0ken" not in " ".join([*made.argv, *made.files.values()])


@pytest.mark.parametrize(
    ("decisions", "expected"),
    [
        ({}, ""),
        ({CHECKOUT: True}, "--approve"),
        ({"/home/ada/work": True, CHECKOUT: None}, "--approve"),
        ({"/home/ada": True, CHECKOUT: False}, "--no-approve"),
        ({"/home/ada": True}, ""),
        ({CHECKOUT: True, WORKTREE: False}, ""),
        ({f"{CHECKOUT}-other": True}, ""),
    ],
)
async def test_a_worktree_has_the_trust_that_the_user_gave_the_checkout(decisions, expected):
    assert await flags(files={TRUST_FILE: decisions}) == expected


async def test_the_users_own_flag_for_trust_wins():
    assert await flags("-na", files={TRUST_FILE: {CHECKOUT: True}}) == "--no-approve"


async def test_mcp_servers_are_those_that_the_project_leaves_on():
    files = {
        "/home/ada/.pi/agent/mcp.json": {"mcpServers": {"a": {}, "b": {}}},
        f"{WORKTREE}/.pi/mcp.json": {"mcpServers": {"b": {"enabled": False}, "c": {}}},
    }
    assert await PI.mcp_servers(Around(["pi"], files=files), Options()) == ["a", "c"]


async def test_a_version_from_before_mcp_lists_its_models():
    listing = {"command": "get_available_models", "data": {"models": [{"provider": "a", "id": "b"}]}}
    answers = {"--no-mcp": Output(1, "", "Error: Unknown option: --no-mcp"), "rpc": json.dumps(listing)}
    assert [model.id for model in await PI.models(Around(["pi"], answers))] == ["a/b"]


async def test_a_pi_that_crashes_is_not_taken_for_signed_out():
    around = Around(["pi"], {"rpc": Output(1, "", "Error: Node is too old")})
    assert (await PI.sign_in(around, Options())).signed_in is None
    with pytest.raises(Refusal, match="Node is too old"):
        await PI.models(around)


def tell(journal, event, **fields):
    return journal.add("hook", payload=json.dumps({"event": event, **fields}), waits=False)


def test_a_turn_and_when_it_takes_messages():
    journal = Journal(PI)

    def takes():
        return [journal.reader.deliver("Hi", now=now) is not None for now in (False, True)]

    assert takes() == [False, False]
    assert tell(journal, "ready", inbox="/inbox", conversation=None, model="a/b", effort="low") == [
        ConversationChanged(None),
        ModelReported("a/b", "low"),
        Ready(),
    ]
    assert takes() == [True, True]
    assert tell(journal, "working", conversation="one") == [ConversationChanged("one"), Worked()]
    assert tell(journal, "heard", text="Hi") == [Heard("Hi")]
    assert takes() == [False, True]
    assert tell(journal, "dialog", kind="select", text="Which?") == [Blocked("question", "Which?")]
    assert takes() == [False, False]
    assert tell(journal, "dialog_closed") == [Worked()]
    assert tell(journal, "settled", text="Done.") == [TurnEnded("Done.")]
    assert tell(journal, "dialog", kind="custom") == []
    assert takes() == [False, False]


def test_only_a_screen_before_the_start_is_taken_for_a_dialog():
    journal, trust = Journal(PI), ("", "Trust project folder?\n↑↓ navigate")
    assert tell(journal, "dialog", kind="confirm", text="Set up?") == [Blocked("startup", "Set up?")]
    tell(journal, "dialog_closed")
    assert journal.screen(trust) == [Blocked("trust", "Trust project folder?")]
    assert tell(journal, "ready") == [Ready()]
    assert journal.screen(trust) == []


@pytest.mark.parametrize("payload", ["", "[]", "{", '{"event": 3, "model": {}}', '{"event": "later"}', None])
def test_what_is_not_understood_is_skipped(payload):
    assert Journal(PI).add("hook", payload=payload) == []


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ("You have hit your ChatGPT usage limit.", "limit"),
        ("OpenAI API error (429): wait", "limit"),
        ("503 Service Unavailable", "capacity"),
        ("Incorrect API key provided", "sign_in"),
        ("400 The prompt has 429 images", "error"),
    ],
)
def test_failures(error, kind):
    assert failure(error) == Blocked(kind, error)


def test_tokens_of_answers_and_of_summaries_count_and_a_failure_has_none():
    usage = {"input": 1, "cacheWrite": 2, "cacheRead": 4, "output": 8, "reasoning": 3}
    lines = [
        {"id": "a", "message": {"provider": "p", "model": "m", "usage": usage}},
        {"id": "b", "type": "compaction", "usage": usage},
        {"id": "c", "message": {"usage": {"input": 0}}},
        {"id": "d", "message": 7},
    ]
    read = PI.transcript_reader().read
    found = [each for line in lines for each in read(line | {"timestamp": "2026-01-01T00:00:00Z"})]
    assert [(each.model, each.input, each.cached, each.output) for each in found] == [
        ("p/m", 3, 4, 8),
        (None, 3, 4, 8),
    ]


def test_only_a_real_price_is_a_cost():
    costs = PI.costs({"dollars": {"a": 0.5, "b": 0, "c": "1", "d": float("nan"), "e": True, "f": 10**400}})
    assert [(cost.model, cost.dollars) for cost in costs] == [("a", 0.5)]
