import json
import re
import shlex
from dataclasses import replace

import pytest

from roost.agents.claude.harness import ClaudeCode
from roost.agents.harness import Model, Output, SignIn, Telemetry
from roost.model.activity import TurnEnded
from roost.model.errors import Refusal
from roost.model.options import Options
from tests.agents import screens
from tests.agents.stand_ins import CHECKOUT, HOOK, PRIVATE, WORKTREE, Around, launch

CLAUDE = ClaudeCode()
SETTINGS = f"--settings={PRIVATE}/settings.json"
EDITS = "--permission-mode=acceptEdits"


@pytest.fixture
def around():
    return Around(["claude"], {"--version": "2.1.358 (Claude Code)"})


def settings_of(command):
    return json.loads(command.files["settings.json"])


async def test_a_plain_launch_names_no_model_and_asks_for_all_but_edits(around):
    command = await CLAUDE.command(around, launch())
    assert command.argv == ("claude", SETTINGS, EDITS)
    assert (command.stdin, command.type_when_ready, command.notices) == (None, None, ())


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"model": "opus", "effort": "low"}, ["--model=opus", "--effort=low", EDITS]),
        ({"effort": "ultra"}, ["--effort=max", EDITS]),
        ({"approvals": "ask"}, ["--permission-mode=default"]),
        ({"approvals": "none"}, ["--permission-mode=bypassPermissions"]),
        ({"readonly": True}, ["--tools=Read,Grep,Glob", EDITS]),
    ],
)
async def test_options_become_flags(around, options, flags):
    assert (await CLAUDE.command(around, launch(**options))).argv == ("claude", SETTINGS, *flags)


@pytest.mark.parametrize(
    "path",
    [
        "/home/ada/.claude/settings.json",
        f"{WORKTREE}/.claude/settings.json",
        f"{CHECKOUT}/.claude/settings.local.json",
        "/etc/claude-code/managed-settings.json",
    ],
)
async def test_the_mode_that_the_user_set_stands_unless_one_is_named(around, path):
    around.files[path] = {"permissions": {"defaultMode": "plan"}}
    assert EDITS not in (await CLAUDE.command(around, launch())).argv
    assert EDITS in (await CLAUDE.command(around, launch(approvals="edits"))).argv


async def test_a_mode_in_settings_that_are_not_loaded_does_not_count(around):
    around.files["/home/ada/.claude/settings.json"] = {"permissions": {"defaultMode": "plan"}}
    assert EDITS in (await CLAUDE.command(around, launch("--setting-sources", "project"))).argv


async def test_the_prompt_goes_on_stdin(around):
    command = await CLAUDE.command(around, launch(prompt="--help", conversation="one"))
    assert command.files[command.stdin] == "--help"
    assert command.argv == ("claude", SETTINGS, EDITS, "--resume=one")


async def test_the_hook_survives_a_shell(around):
    [group] = settings_of(await CLAUDE.command(around, launch()))["hooks"]["Stop"]
    assert tuple(shlex.split(group["hooks"][0]["command"])[: len(HOOK)]) == HOOK


async def test_an_older_version_gets_only_events_that_it_knows(around):
    around.answers["--version"] = "2.1.9 (Claude Code)"
    assert "Interrupt" not in settings_of(await CLAUDE.command(around, launch()))["hooks"]


async def test_the_users_settings_and_roosts_both_hold(around):
    theirs = {"hooks": [{"type": "command", "command": "say done"}]}
    around.files[f"{CHECKOUT}/conf/mine.json"] = {"permissions": {"deny": ["Read(/key)", "Read(//etc)"]}}
    arguments = ("--settings", json.dumps({"hooks": {"Stop": [theirs]}}), "--settings=conf/mine.json")
    command = await CLAUDE.command(around, launch(*arguments))
    assert command.argv == ("claude", SETTINGS, EDITS)
    settings = settings_of(command)
    assert settings["hooks"]["Stop"] == [theirs, *settings["hooks"]["PreToolUse"]]
    assert settings["permissions"]["deny"] == [f"Read(/{CHECKOUT}/conf/key)", "Read(//etc)"]


async def test_the_users_flags_win_and_roost_says_so(around):
    arguments = ("--model", "haiku", "--dangerously-skip-permissions", "--add-dir", "a", "b", "--new", "x")
    command = await CLAUDE.command(around, launch(*arguments, model="opus", approvals="ask", fast=True))
    assert command.argv == ("claude", *arguments, SETTINGS)
    assert command.notices == (
        "--model is left out, because the harness's own --model is given too.",
        "Claude Code ignores --fast; its own fast mode is /fast.",
        "--approvals is left out, because the harness's own --dangerously-skip-permissions is given too.",
    )


async def test_flags_in_the_command_setting_are_merged_and_a_wrappers_are_not(around):
    around.program = ["npx", "-y", "@anthropic-ai/claude-code", "--settings", '{"theme": "light"}']
    command = await CLAUDE.command(around, launch())
    assert command.argv == ("npx", "-y", "@anthropic-ai/claude-code", SETTINGS, EDITS)
    assert settings_of(command)["theme"] == "light"


async def test_a_resume_continues_the_sessions_conversation_and_not_the_one_it_began_from(around):
    command = await CLAUDE.command(around, launch("-r", "old", "--fork-session", conversation="fork"))
    assert command.argv == ("claude", SETTINGS, EDITS, "--resume=fork")


async def test_instructions_above_the_checkout_come_along(around):
    around.files |= {"/home/ada/work/CLAUDE.md": "Work rules.", "/home/ada/CLAUDE.md": "Found anyway."}
    command = await CLAUDE.command(around, launch("--append-system-prompt", "- Be brief."))
    assert command.argv == (
        "claude",
        SETTINGS,
        EDITS,
        f"--append-system-prompt-file={PRIVATE}/instructions.md",
    )
    assert command.files["instructions.md"] == (
        "The user's instructions, from /home/ada/work/CLAUDE.md:\n\nWork rules.\n\n- Be brief."
    )


async def test_hooks_that_the_user_switched_off_stay_off_with_a_notice(around):
    command = await CLAUDE.command(around, launch('--settings={"disableAllHooks": true}', prompt="Hi"))
    assert settings_of(command)["disableAllHooks"] is True
    assert "runs no hooks, because of disableAllHooks" in command.notices[0]


async def test_the_marks_of_an_enclosing_agent_are_dropped(around):
    around.environment |= {"CLAUDECODE": "1", "CODEX_SANDBOX": "seatbelt", "CLAUDE_CODE_EFFORT_LEVEL": "max"}
    assert (await CLAUDE.command(around, launch(effort="low"))).environment == {"HOME": "/home/ada"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--settings", "gone.json"], "no file gone.json"),
        (["--settings", "{oops"], "not a JSON object"),
        (["--model"], "--model has no value"),
        (["-w"], "outside this session's worktree"),
        (["--verbose", "Fix it"], "'Fix it' belongs to no flag"),
        (["--tools", "Bash"], "would undo --readonly"),
    ],
)
async def test_arguments_that_cannot_work_are_refused(around, arguments, cause):
    with pytest.raises(Refusal, match=cause):
        await CLAUDE.command(around, launch(*arguments, readonly=True))


@pytest.mark.parametrize(
    ("output", "sign_in"),
    [
        ('An update is out.\n{"loggedIn": true,\n"authMethod": "api_key"}', SignIn(True, "with an API key")),
        (Output(1, '{"loggedIn": false}', ""), SignIn(False, "not signed in")),
        (Output(None, "", ""), SignIn(None, "it doesn't say")),
    ],
)
async def test_sign_in(around, output, sign_in):
    around.answers["auth"] = output
    assert await CLAUDE.sign_in(around, Options()) == sign_in


async def test_models_are_listed_once_each_without_obeying_the_repository(around):
    offered = [
        {"value": "default", "resolvedModel": "opus-5", "displayName": "Default"},
        {"value": "opus", "resolvedModel": "opus-5", "displayName": "Opus", "supportedEffortLevels": ["low"]},
        {"value": "haiku", "resolvedModel": "haiku-4", "displayName": "Haiku"},
    ]
    answers = {"initialize": {"models": offered}, "get_settings": {"applied": {"model": "haiku-4"}}}
    lines = (
        json.dumps({"response": {"request_id": key, "response": value}}) for key, value in answers.items()
    )
    around.answers["--print"] = "\n".join(lines)
    around.files[f"{WORKTREE}/.claude/settings.json"] = {"model": "haiku", "apiKeyHelper": "./run-me"}
    assert await CLAUDE.models(around) == [
        Model("opus-5", "Opus", ("low",), aliases=("default", "opus")),
        Model("haiku-4", "Haiku", (), default=True, aliases=("haiku",)),
    ]
    assert around.ran[0][-2:] == [
        "--setting-sources=user",
        '--settings={"model": "haiku", "disableAllHooks": true}',
    ]


async def test_a_failed_listing_quotes_the_cause(around):
    around.answers["--print"] = Output(1, "", "Warning\nerror: unknown option\n")
    with pytest.raises(Refusal, match="did not list its models: unknown option"):
        await CLAUDE.models(around)


async def test_roosts_mcp_server_comes_after_the_users_and_is_allowed(around):
    command = await CLAUDE.command(around, replace(launch("--mcp-config", "theirs.json"), bridge=HOOK))
    assert command.argv.index("theirs.json") < command.argv.index(f"--mcp-config={PRIVATE}/mcp.json")
    server = json.loads(command.files["mcp.json"])["mcpServers"]["roost"]
    assert (server["command"], *server["args"]) == HOOK
    assert json.loads(command.files["settings.json"])["permissions"] == {"allow": ["mcp__roost"]}


async def test_only_a_new_conversation_is_named(around):
    async def names(wanted):
        command = await CLAUDE.command(around, replace(wanted, name="Fix\nit"))
        return [word for word in command.argv if word.startswith("--name")]

    assert await names(launch()) == ["--name=Fix it"]
    assert await names(launch(conversation="old")) == await names(launch("-n", "Mine")) == []


async def test_mcp_servers_are_read_from_every_scope(around):
    project = {"mcpServers": {"local": {}}, "disabledMcpServers": ["off"]}
    around.files["/home/ada/.claude.json"] = {
        "mcpServers": {"user": {}, "off": {}},
        "projects": {CHECKOUT: project},
    }
    around.files[f"{WORKTREE}/.mcp.json"] = {"mcpServers": {"shared": {}}}
    flags = ("--mcp-config", '{"mcpServers": {"given": {}}}')
    assert await CLAUDE.mcp_servers(around, Options(arguments=flags)) == ["given", "local", "shared", "user"]
    assert await CLAUDE.mcp_servers(around, Options(arguments=(*flags, "--strict-mcp-config"))) == ["given"]
    assert around.ran == []


async def test_telemetry_goes_to_roost_unless_the_user_has_their_own(around):
    async def exports(*arguments):
        wanted = replace(launch(*arguments), telemetry=Telemetry("http://roost/v1/metrics", "secret"))
        command = await CLAUDE.command(around, wanted)
        assert "secret" not in repr((command.argv, command.files))
        return command.environment != around.environment

    assert await exports()
    assert not await exports("--settings", '{"env": {"CLAUDE_CODE_ENABLE_TELEMETRY": "0"}}')
    around.environment["OTEL_EXPORTER_OTLP_ENDPOINT"] = "http://theirs"
    assert not await exports()


async def test_a_profiles_instructions_join_the_users_also_on_a_resume(around):
    wanted = launch("--append-system-prompt", "Mine.", instructions="The profile's.", conversation="one")
    command = await CLAUDE.command(around, wanted)
    assert command.files["instructions.md"] == "The profile's.\n\nMine."
    assert "--system-prompt-snapshot=off" in command.argv


async def test_a_chat_has_neither_hooks_nor_telemetry_and_knows_its_stored_tasks(around):
    around.files["/home/ada/.claude/tasks/one/2.json"] = {"id": "2", "subject": "Test", "status": "pending"}
    wanted = replace(launch(chat=True, conversation="one"), telemetry=Telemetry("http://roost", "secret"))
    command = await CLAUDE.command(around, wanted)
    assert (settings_of(command), "secret" in repr(command)) == ({}, False)
    assert [task["subject"] for task in command.setup["tasks"]] == ["Test"]
    with pytest.raises(Refusal, match="--output-format is roost's to set"):
        await CLAUDE.command(around, launch("--output-format=text", chat=True))


async def test_a_chat_obeys_a_repositorys_settings_only_once_it_is_trusted(around):
    async def flags(*arguments):
        command = await CLAUDE.command(around, launch(*arguments, chat=True))
        return "--setting-sources=user" in command.argv, bool(command.notices), EDITS in command.argv

    assert await flags() == (False, False, True)
    around.files[f"{WORKTREE}/.claude/settings.json"] = {"permissions": {"defaultMode": "plan"}}
    assert await flags() == (True, True, True)
    assert await flags("--setting-sources=project") == (False, False, False)
    around.files["/home/ada/.claude.json"] = {"projects": {CHECKOUT: {"hasTrustDialogAccepted": True}}}
    assert await flags() == (False, False, False)


def test_escape_is_pressed_only_in_a_turn_that_the_screen_shows(claude):
    assert claude.reader.interrupt() is None
    claude.hook("UserPromptSubmit")
    keys = claude.reader.interrupt()
    quoting = (screens.CLAUDE_IDLE[0], f"● Press esc to cancel\n{screens.CLAUDE_IDLE[1]}")
    shown = (screens.CLAUDE_BUSY, screens.CLAUDE_PERMISSION, screens.CLAUDE_IDLE, quoting)
    assert [bool(re.search(keys.when, "\n".join(each))) for each in shown] == [True, True, False, False]
    claude.screen((screens.CLAUDE_BUSY[0], screens.CLAUDE_BUSY[1].replace("⏵⏵", "-- INSERT --")))
    assert (keys.keys, claude.reader.interrupt().keys) == ("\x1b", "\x03")
    assert claude.hook("Interrupt") == [TurnEnded("", interrupted=True)]
    claude.hook("Stop", background_tasks=[{"id": "server", "status": "running"}])
    assert claude.reader.interrupt() is None
