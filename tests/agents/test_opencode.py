import json
from dataclasses import replace

import pytest

from roost.agents.harness import Model, Output, SignIn, Telemetry
from roost.agents.opencode.harness import Opencode
from roost.model.activity import Blocked, ConversationChanged, Heard, ModelReported, Ready, TurnEnded, Worked
from roost.model.errors import Invalid, Refusal
from roost.model.intents import Answer
from roost.model.options import Options
from roost.model.usage import Cost, Response
from tests.agents.stand_ins import PRIVATE, WORKTREE, Around, Journal, launch

FIRST, SECOND = "1.19.5\n", "opencode v2.2.5\n"
INLINE = "OPENCODE_CONFIG_CONTENT"
USERS_FILE = "/home/ada/.config/opencode/opencode.json"
both_versions = pytest.mark.parametrize("version", [FIRST, SECOND])


def around(version=SECOND, answers=None, **more):
    return Around(["opencode"], {"--version": version, **(answers or {})}, **more)


def settings_of(command):
    return json.loads(command.environment[INLINE])


def told(command):
    return json.loads(command.files["opencode/launch.json"])


@pytest.fixture
def journal():
    journal = Journal(Opencode())
    journal.hook("Listening", kinds=["message", "permission", "question"])
    journal.hook("Message", session="main", prompt="Begin")
    journal.hook("Busy", session="main")
    return journal


@both_versions
async def test_the_prompt_and_the_token_are_in_no_argument(version):
    wanted = replace(launch(prompt="/share this"), telemetry=Telemetry("http://here/v1/metrics", "secret"))
    command = await Opencode().command(around(version), wanted)
    for private in ("/share this", "secret"):
        assert private in json.dumps(told(command))
        assert private not in json.dumps([command.argv, command.environment])


async def test_version_1_gets_its_model_and_conversation_as_flags():
    wanted = launch("--agent", "plan", conversation="ses_1", prompt="Go on", model="a/b/c", approvals="none")
    command = await Opencode().command(around(FIRST), wanted)
    assert command.argv == ("opencode", "--agent", "plan", "--session=ses_1", "--auto", "--model=a/b/c")
    assert told(command)["model"] == {"providerID": "a", "modelID": "b/c"}
    assert told(command)["prompt"] == "Go on"


@pytest.mark.parametrize("version", [SECOND, "opencode v3.0.0", Output(1, "", "")])
async def test_any_later_version_runs_on_a_server_of_its_own(version):
    wanted = launch("--standalone", conversation="ses_1", model="a/b", effort="high")
    command = await Opencode().command(around(version), wanted)
    assert command.argv == ("opencode", "--standalone", "--session=ses_1")
    assert settings_of(command)["model"] == "a/b#high"


async def test_the_users_inline_settings_are_kept():
    theirs = '{"plugin": ["theirs"], /* a comment */ "username": "a//b",}'
    command = await Opencode().command(around(environment={INLINE: theirs}), launch())
    assert settings_of(command)["plugin"] == ["theirs", f"file://{PRIVATE}/opencode"]
    assert settings_of(command)["username"] == "a//b"
    assert told(command)["users_config"] == theirs


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({}, "ask"),
        ({USERS_FILE: "// nothing yet\n"}, "ask"),
        ({USERS_FILE: {"permission": "allow"}}, None),
        ({USERS_FILE: '{"port": {env:PORT}, "permission": "allow"}'}, None),
        ({f"{WORKTREE}/.opencode/opencode.jsonc": '// ours\n{"permissions": [{"action": "*"}]}'}, None),
    ],
)
async def test_commands_need_permission_unless_the_user_has_rules(files, rule):
    command = await Opencode().command(around(files=files), launch())
    assert settings_of(command)["permission"].get("bash") == rule
    assert told(command)["limits"] == {}


async def test_readonly_keeps_the_approvals_for_what_it_leaves():
    command = await Opencode().command(around(), launch(readonly=True, approvals="ask"))
    assert told(command)["limits"] == {"edit": "deny", "bash": "deny", "webfetch": "ask", "websearch": "ask"}


async def test_an_effort_alone_goes_with_the_users_model():
    command = await Opencode().command(
        around(files={USERS_FILE: {"model": "a/b#low"}}), launch(effort="high")
    )
    assert settings_of(command)["model"] == "a/b#high"


async def test_instructions_are_added_to_the_users():
    place = around(FIRST, environment={INLINE: '{"instructions": ["theirs.md"]}'})
    command = await Opencode().command(place, launch(instructions="Be {env:brief}."))
    theirs, ours = settings_of(command)["instructions"]
    assert theirs == "theirs.md"
    assert command.files[ours.removeprefix(f"{PRIVATE}/")] == "Be {env:brief}."


async def test_what_is_not_honoured_is_said():
    wanted = launch("-m", "their/model", "--auto", model="a/b", fast=True, approvals="ask")
    command = await Opencode().command(around(FIRST), wanted)
    assert command.argv == ("opencode", "--auto", "--model=their/model")
    assert [notice.split(",")[0] for notice in command.notices] == [
        "--model is left out",
        "--approvals is left out",
        "opencode has no fast mode",
    ]


@pytest.mark.parametrize(
    ("wanted", "environment"),
    [
        *((launch(flag), {}) for flag in ("--pure", "--server=x", "-c", "-sx", "--prompt=x", "elsewhere")),
        (launch(model="sonnet"), {}),
        (launch(), {"OPENCODE_PURE": "1"}),
        (launch(), {INLINE: "[1"}),
    ],
)
async def test_what_cannot_work_is_refused(wanted, environment):
    with pytest.raises(Invalid):
        await Opencode().command(around(environment=environment), wanted)


async def test_settings_that_version_2_would_silently_ignore_are_refused():
    with pytest.raises(Invalid, match=USERS_FILE):
        await Opencode().command(around(files={USERS_FILE: '{"model": '}), launch())


async def test_a_list_of_models_that_fails_says_why():
    with pytest.raises(Refusal, match="bad settings"):
        await Opencode().models(around(answers={"api": Output(1, "", "Error: bad settings")}))


async def test_the_default_model_is_the_one_in_the_users_settings():
    listing = json.dumps({"data": [{"providerID": "a", "id": "b", "variants": [{"id": "low"}]}]})
    place = around(answers={"api": listing}, files={USERS_FILE: {"model": "a/b#low"}})
    assert await Opencode().models(place) == [Model("a/b", "a/b", ("low",), default=True)]


async def test_a_missing_provider_stops_no_launch():
    assert (await Opencode().sign_in(around(), Options())).signed_in is None
    logins = {"/home/ada/.local/share/opencode/auth.json": {"anthropic": {"key": "secret"}}}
    assert await Opencode().sign_in(around(files=logins), Options()) == SignIn(True, "set up for anthropic")


async def test_mcp_servers_of_both_spellings_are_listed():
    servers = {"old": {"type": "local"}, "off": {"type": "local", "enabled": False}}
    files = {USERS_FILE: {"mcp": servers | {"servers": {"new": {"type": "remote"}}}}}
    assert await Opencode().mcp_servers(around(files=files), Options()) == ["new", "old"]


def test_a_turn():
    journal = Journal(Opencode())
    assert journal.hook("Ready") == [Ready()]
    assert journal.hook("Message", session="a", prompt="Hi") == [
        Heard("Hi"),
        ConversationChanged("a"),
        Worked(),
    ]
    assert journal.hook("Model", session="a", model="p/m", effort="default") == [ModelReported("p/m", None)]
    assert journal.hook("Idle", session="a", last_assistant_message="Hello") == [TurnEnded("Hello")]


def test_background_work_keeps_it_working_but_holds_no_message_back(journal):
    journal.hook("Busy", session="sub")
    assert journal.reader.deliver("Next", now=False) is None
    assert journal.hook("Idle", session="main", last_assistant_message="Started") == []
    assert journal.reader.deliver("Next", now=False)
    assert journal.hook("Idle", session="sub", error="Its own trouble") == [TurnEnded("Started")]


@pytest.mark.parametrize(
    ("cause", "kind"),
    [
        ({"status": 429}, "limit"),
        ({"code": "provider.quota"}, "limit"),
        ({"status": 529}, "capacity"),
        ({"code": "ProviderAuthError"}, "sign_in"),
        ({"status": 400}, "error"),
    ],
)
def test_failures(journal, cause, kind):
    assert journal.hook("Idle", session="main", error="No", **cause) == [Blocked(kind, "No")]


def test_a_hook_that_waits_takes_one_order(journal):
    reply = journal.reader.deliver("Now", now=True)
    assert json.loads(reply.text) == {"kind": "message", "text": "Now"}
    journal.add("answered", request=reply.request)
    assert journal.reader.deliver("Again", now=True) is None


def test_permissions_are_answered_in_order_and_hold_messages_back(journal):
    for name in ("one", "two"):
        journal.hook("Permission", session="main", id=name, tool_name="bash", subject=name, always=[])
    assert journal.reader.deliver("Yes", now=True) is None
    with pytest.raises(Refusal, match="always"):
        journal.reader.answer(Answer("always"))
    assert json.loads(journal.reader.answer(Answer("allow")).text)["id"] == "one"
    assert journal.hook("Settled", id="one") == [Blocked("permission", "bash: two")]
    assert journal.hook("Idle", session="main") == [TurnEnded("")]


def test_a_form_that_is_no_question_needs_its_terminal(journal):
    assert journal.hook("Form", session="main", id="f", reason="Log in") == [Blocked("input", "Log in")]
    with pytest.raises(Refusal, match="terminal"):
        journal.reader.answer(Answer(text="Ada"))


@pytest.mark.parametrize("odd", [None, 7, [[]], {"a": {}}])
def test_fields_of_any_shape_are_read(journal, odd):
    fields = dict.fromkeys(("session", "kinds", "id", "tool_input", "status", "error", "usage"), odd)
    for event in ("Loaded", "Listening", "Message", "Model", "Question", "Settled", "Idle", "Failed", "New"):
        assert isinstance(journal.hook(event, **fields), list)
    assert Opencode().transcript_reader().read({"id": "a", "at": odd, "tokens": odd}) == []
    assert Opencode().costs({"dollars": odd}) == []


def test_reasoning_is_output_and_an_unknown_price_is_no_cost():
    tokens = {"input": 60, "output": 15, "reasoning": 5, "cache": {"read": 40, "write": 3}}
    line = {"id": "m", "at": "1970-01-01T00:00:01.000Z", "model": "a/b", "tokens": tokens}
    assert Opencode().transcript_reader().read(line) == [Response("m", 1.0, "a/b", 63, 40, 20)]
    assert Opencode().costs({"dollars": {"a/b": 0.5, "a/free": 0}}) == [Cost("a/b", "a/b", 0.5)]
