import asyncio
import json
import shlex
import subprocess
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.codex.harness import Codex
from roost.agents.codex.overrides import as_config, override
from roost.agents.harness import Model, Output
from roost.model.errors import Refusal
from roost.model.options import Options
from tests.agents.stand_ins import CHECKOUT, HOOK, WORKTREE, Around, launch

CODEX = Codex()


@pytest.fixture
def config():
    return {}


@pytest.fixture
def around(config):
    def app_server(argv, stdin):
        question = json.loads(stdin.splitlines()[-1])
        hooks = as_config(word for word in argv if word.startswith("hooks=")).get("hooks", {})
        listed = [
            {"key": f"{event}:{index}", "currentHash": "hash", "command": group["hooks"][0]["command"]}
            for event, groups in hooks.items()
            if event != "state" and "--disable=hooks" not in argv
            for index, group in enumerate(groups)
        ]
        results = {"hooks/list": {"data": [{"hooks": listed}]}, "config/read": {"config": config}}
        return json.dumps({"id": question["id"], "result": results[question["method"]]})

    return Around(["codex"], {"app-server": app_server})


def parts_of(command):
    """What comes before roost's hooks, the hooks, and what comes after."""
    at = max(index for index, word in enumerate(command.argv) if word.startswith("hooks="))
    return (
        list(command.argv[1 : at - 1]),
        as_config([command.argv[at]])["hooks"],
        list(command.argv[at + 1 :]),
    )


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"model": "sol", "effort": "low"}, ["--model=sol", "-c", 'model_reasoning_effort="low"']),
        ({"fast": True}, ["-c", 'service_tier="fast"']),
        ({"approvals": "ask"}, ["--sandbox=read-only", "--ask-for-approval=on-request"]),
        ({"approvals": "edits"}, ["--sandbox=workspace-write", "--ask-for-approval=on-request"]),
        ({"approvals": "none"}, ["--sandbox=workspace-write", "--ask-for-approval=never"]),
        ({"readonly": True, "approvals": "edits"}, ["--sandbox=read-only", "--ask-for-approval=never"]),
    ],
)
async def test_options_become_flags(around, options, flags):
    before, _, after = parts_of(await CODEX.command(around, launch(**options)))
    assert (before, after) == (flags, [])


async def test_the_hook_survives_toml_and_a_shell(around):
    _, hooks, _ = parts_of(await CODEX.command(around, launch()))
    assert tuple(shlex.split(hooks["Stop"][0]["hooks"][0]["command"])[: len(HOOK)]) == HOOK


async def test_the_users_hooks_are_kept_and_only_roosts_are_trusted(around):
    theirs = ("-c", 'hooks.Stop=[{hooks=[{type="command",command="say done"}]}]')
    state = '--config=hooks.state={"mine"={enabled=false}}'
    _, hooks, _ = parts_of(await CODEX.command(around, launch(*theirs, state)))
    assert hooks["Stop"] == [{"hooks": [{"type": "command", "command": "say done"}]}, *hooks["PreToolUse"]]
    assert "Stop:0" not in hooks["state"]
    assert hooks["state"]["Stop:1"] == {"trusted_hash": "hash"}
    assert hooks["state"]["mine"] == {"enabled": False}


async def test_hooks_that_the_user_switched_off_stay_off_with_a_notice(around):
    command = await CODEX.command(around, launch("--disable", "hooks"))
    assert command.argv[4:7] == ("codex", "--disable", "hooks")
    assert not any(word.startswith("hooks=") for word in command.argv)
    assert "runs no hooks" in command.notices[0]


async def test_the_users_flags_win_and_roost_says_so(around):
    arguments = ["-mluna", "-c", "model_reasoning_effort=high", "-s", "danger-full-access"]
    command = await CODEX.command(around, launch(*arguments, model="sol", effort="low", approvals="none"))
    assert parts_of(command)[0] == [*arguments, "--ask-for-approval=never"]
    assert command.notices == (
        "--model is left out, because the harness's own --model is given too.",
        "--effort is left out, because the harness's own -c model_reasoning_effort is given too.",
        "The --sandbox of --approvals is left out, because the harness's own --sandbox is given too.",
    )


@pytest.mark.parametrize(("prompt", "word"), [("-x", "-x"), ("/status", "/status"), ("!rm x", " !rm x")])
async def test_a_prompt_is_an_argument_that_stays_text(around, prompt, word):
    command = await CODEX.command(around, launch(prompt=prompt))
    assert (parts_of(command)[2], command.type_when_ready) == (["--", word], "")


async def test_a_long_prompt_is_pasted_and_cannot_end_its_paste(around):
    long = "é" * 60_000
    command = await CODEX.command(around, launch(prompt=f"{long}\x1b[201~\t!"))
    assert parts_of(command)[2] == []
    space = "\x1b[200~ \x1b[201~"
    assert command.type_when_ready == f"{space}\x1b[200~{long}[201~\t!\x1b[201~{space}\r"


async def test_a_resume_keeps_the_flags_but_not_the_first_messages_images(around):
    resume = launch("-i", "a.png", "b.png", "--search", conversation="one", prompt="Go on", model="sol")
    before, _, after = parts_of(await CODEX.command(around, resume))
    assert (before[:3], before[-1]) == (["resume", "--search", "--model=sol"], f"--cd={WORKTREE}")
    assert after == ["--", "one", "Go on"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-C", "/"], "outside this session's worktree"),
        (["exec"], "'exec' belongs to no flag"),
        (["--yolo"], "would undo --readonly"),
        (["-c", "sandbox_mode=workspace-write"], "would undo --readonly"),
    ],
)
async def test_arguments_that_cannot_work_are_refused(around, arguments, cause):
    with pytest.raises(Refusal, match=cause):
        await CODEX.command(around, launch(*arguments, readonly=True))


async def test_settings_that_codex_rejects_are_refused_in_its_words(around):
    around.answers["app-server"] = Output(1, "", "Error: approval_policy is unknown\n")
    with pytest.raises(Refusal, match="approval_policy is unknown"):
        await CODEX.command(around, launch())


@pytest.mark.parametrize(
    ("provider", "login", "signed_in"),
    [
        (None, Output(0, "", "Logged in using an API key - sk-12***34"), True),
        (None, Output(1, "", "Not logged in"), False),
        (None, Output(None, "", ""), None),
        ({"env_key": "HOME"}, None, True),
        ({"env_key": "UNSET"}, None, False),
        ({"base_url": "local"}, None, True),
        ({"requires_openai_auth": True}, Output(1, "", "Not logged in"), False),
    ],
)
async def test_sign_in_goes_by_the_provider(around, config, provider, login, signed_in):
    if provider:
        config.update(model_provider="mine", model_providers={"mine": provider})
    around.answers["login"] = login
    sign_in = await CODEX.sign_in(around, Options())
    assert sign_in.signed_in is signed_in
    assert "sk-" not in sign_in.detail


async def test_the_default_model_is_the_users_or_else_the_first(around, config):
    def entry(slug, priority, visibility="list"):
        levels = {"supported_reasoning_levels": [{"effort": "low"}], "default_reasoning_level": "low"}
        return {"slug": slug, "priority": priority, "visibility": visibility, **levels}

    around.answers["debug"] = json.dumps({"models": [entry("b", 2), entry("a", 1), entry("c", 3, "hide")]})
    assert await CODEX.models(around) == [
        Model("a", "a", ("low",), True, "low"),
        Model("b", "b", ("low",), False, "low"),
    ]
    config["model"] = "c"
    assert [model.id for model in await CODEX.models(around) if model.default] == ["c"]


@given(
    st.recursive(
        st.text() | st.booleans() | st.integers(-9, 9),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
        max_leaves=5,
    )
)
def test_any_value_survives_an_override(value):
    assert as_config(override("a.b", value)[1:]) == {"a": {"b": value}}


def configured(command):
    return as_config(value for flag, value in pairwise(command.argv) if flag == "-c")


@pytest.mark.parametrize(
    ("theirs", "enabled"),
    [
        ({}, {"roost": True}),
        ({"command": "roost", "env": {"A": "b"}, "cwd": None}, {"roost": True}),
        ({"url": "http://localhost"}, {"roost": False, "roost_session": True}),
    ],
)
async def test_roosts_mcp_server_wins_over_an_entry_of_the_users(around, config, theirs, enabled):
    config["mcp_servers"] = {"roost": theirs}
    servers = configured(await CODEX.command(around, replace(launch(), bridge=HOOK)))["mcp_servers"]
    assert {name: server["enabled"] for name, server in servers.items()} == enabled
    [ours] = (server for server in servers.values() if server["enabled"])
    assert (ours["command"], *ours["args"]) == HOOK


async def test_mcp_servers_are_those_that_are_enabled(around, config):
    config["mcp_servers"] = {"docs": {"enabled": True}, "old": {"enabled": False}}
    assert await CODEX.mcp_servers(around, Options()) == ["docs"]
    assert await CODEX.mcp_servers(around, Options(arguments=("--profile", "work"))) is None


def test_without_hooks_notify_reaches_roost_and_then_the_users_program(around, config):
    config["notify"] = ["printf", "it's theirs: %s"]
    wanted = replace(launch("--disable", "hooks"), hook=("printf", "%s %s\n"))
    notify = configured(asyncio.run(CODEX.command(around, wanted)))["notify"]
    printed = subprocess.run([*notify, '{"a": "$HOME"}'], capture_output=True, text=True, check=True).stdout
    assert printed == """--argument {"a": "$HOME"}\nit's theirs: {"a": "$HOME"}"""


EDITS = {"sandbox": "workspace-write", "approvalPolicy": "on-request"}


@pytest.mark.parametrize(
    ("arguments", "options", "thread"),
    [
        ([], {}, EDITS),
        ([], {"readonly": True}, {"sandbox": "read-only", "approvalPolicy": "never"}),
        (["--yolo", "--no-alt-screen"], {}, {"sandbox": "danger-full-access", "approvalPolicy": "never"}),
        (["-c", "model=luna"], {"model": "sol"}, EDITS | {"model": "luna"}),
        ([], {"effort": "low"}, EDITS | {"config": {"model_reasoning_effort": "low"}}),
        (["-c", "default_permissions=mine"], {}, {"permissions": "mine", "approvalPolicy": "on-request"}),
        (["--add-dir", "/a/../b"], {}, EDITS | {"runtimeWorkspaceRoots": [WORKTREE, "/b"]}),
    ],
)
async def test_a_chat_opens_its_thread_with_what_the_flags_say(around, arguments, options, thread):
    command = await CODEX.command(around, launch(*arguments, chat=True, **options))
    assert command.setup == {"thread": thread}
    assert {word for word in command.argv if word.startswith("-")} == {"-c"}


async def test_a_chat_keeps_the_users_settings_and_refuses_what_it_would_ignore(around):
    command = await CODEX.command(around, launch("--search", "--enable", "x", "-cverbose=1", chat=True))
    assert {"web_search": "live", "verbose": 1}.items() <= configured(command).items()
    assert "--enable=x" in command.argv
    with pytest.raises(Refusal, match="can't take -p in a chat"):
        await CODEX.command(around, launch("-p", "work", chat=True))


@pytest.mark.parametrize(
    ("theirs", "sandbox", "policy"),
    [
        ({"sandbox_mode": None}, "workspace-write", "on-request"),
        ({"sandbox_mode": "danger-full-access", "approval_policy": "never"}, "danger-full-access", "never"),
        ({"projects": {CHECKOUT: {"trust_level": "untrusted"}}}, "read-only", "on-request"),
    ],
)
async def test_a_resume_goes_back_to_the_users_permissions(around, config, theirs, sandbox, policy):
    config.update(theirs)
    given = configured(await CODEX.command(around, launch(conversation="one")))
    assert (given["sandbox_mode"], given["approval_policy"]) == (sandbox, policy)


@pytest.mark.parametrize(("arguments", "theirs"), [([], "Be brief."), (["-p", "work"], "Be formal.")])
async def test_instructions_follow_the_users_own(around, config, arguments, theirs):
    config["developer_instructions"] = "Be brief."
    around.files["/home/ada/.codex/work.config.toml"] = 'developer_instructions = "Be formal."'
    command = await CODEX.command(around, launch(*arguments, instructions="Review."))
    assert configured(command)["developer_instructions"] == f"{theirs}\n\nReview."
