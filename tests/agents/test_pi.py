import json
from dataclasses import replace

import pytest

from roost.agents.harness import Handover, Output, Telemetry
from roost.agents.pi.failures import failure
from roost.agents.pi.harness import Pi
from roost.model.activity import Blocked, ConversationChanged, Heard, ModelReported, Ready, TurnEnded, Worked
from roost.model.errors import Invalid, Refusal
from roost.model.options import Options
from roost.model.transcript import Remark
from tests.agents.stand_ins import CHECKOUT, HOOK, PRIVATE, WORKTREE, Around, Journal, launch

PI = Pi()
TRUST_FILE = "/home/ada/.pi/agent/trust.json"


async def command(*arguments, program=("pi",), files=None, **options):
    return await PI.command(Around(list(program), files=files or {}), launch(*arguments, **options))


async def flags(*arguments, **options):
    argv = (await command(*arguments, **options)).argv
    return " ".join(argv[argv.index(f"{PRIVATE}/roost/index.js") + 1 :])


@pytest.mark.parametrize(
    ("arguments", "options", "expected"),
    [
        ([], {"model": "a/b", "effort": "high"}, "--model a/b --thinking high"),
        ([], {"effort": "ultra"}, "--thinking max"),
        (["--thinking", "off"], {"effort": "high"}, "--thinking off"),
        ([], {"readonly": True}, "--tools read,grep,find,ls,roost_*"),
        ([], {"chat": True, "conversation": "one"}, "--mode rpc --session one"),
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


async def test_a_chat_posts_no_cost_and_has_the_instructions():
    wanted = replace(
        launch(chat=True, instructions="Be terse."), telemetry=Telemetry("http://roost", "t0ken")
    )
    made = await PI.command(Around(["pi"]), wanted)
    wiring = json.loads(made.files["pi-wiring.json"])
    assert (wiring["metrics_url"], wiring["instructions"]) == (None, ["Be terse."])
    assert "t0ken" not in made.environment.values()


async def test_a_history_goes_where_pi_would_put_a_conversation():
    state = {"command": "get_state", "data": {"sessionId": "new", "sessionFile": "/mine/new.jsonl"}}
    around = Around(["pi"], {"/mine": json.dumps(state)})
    history = [Remark("user", "Hi", 60), Remark("agent", "Hello", 61.5)]
    assert (
        await PI.take_over(around, Handover(history, Options(arguments=("--session-dir", "/mine")), ""))
        == "new"
    )
    header, *entries = map(json.loads, around.files["/mine/new.jsonl"].splitlines())
    assert (header["id"], header["cwd"]) == ("new", WORKTREE)
    assert [entry["parentId"] for entry in entries] == [None, entries[0]["id"]]
    read = PI.transcript_reader().read
    assert [Remark(each.kind, each.text, each.at) for entry in entries for each in read(entry)] == history


@pytest.mark.parametrize("arguments", [(), ("--no-session",)])
async def test_a_history_is_refused_by_a_pi_that_crashes_or_keeps_none(arguments):
    around = Around(["pi"], {"rpc": Output(1, "", "Error: Node is too old")})
    with pytest.raises(Refusal, match="--no-session" if arguments else "Node is too old"):
        await PI.take_over(around, Handover([Remark("user", "Hi", 60)], Options(arguments=arguments), ""))
    assert around.files == {}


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


def test_only_a_running_turn_is_interrupted():
    journal = Journal(PI)
    tell(journal, "ready", inbox="/inbox")
    tell(journal, "dialog", kind="select")
    assert journal.reader.interrupt() is None
    tell(journal, "working")
    assert json.loads(journal.reader.interrupt().text) == {"interrupt": True}
    tell(journal, "dialog_closed")
    assert tell(journal, "settled", text="", interrupted=True) == [TurnEnded("", interrupted=True)]
    assert journal.reader.interrupt() is None


def test_a_dialog_that_holds_up_the_start_of_a_turn_is_no_menu():
    journal = Journal(PI)
    tell(journal, "ready", inbox="/inbox")
    asked = tell(journal, "dialog", kind="confirm", text="Send:\n  a secret?", busy=True)
    assert asked == [Blocked("permission", "Send: a secret?")]
    assert journal.reader.interrupt()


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


def test_only_a_real_price_is_a_cost():
    costs = PI.costs({"dollars": {"a": 0.5, "b": 0, "c": "1", "d": float("nan"), "e": True, "f": 10**400}})
    assert [(cost.model, cost.dollars) for cost in costs] == [("a", 0.5)]
