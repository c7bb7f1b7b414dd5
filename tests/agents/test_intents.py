"""Messages and answers, and the moments at which they may go."""

import json
import re

import pytest

from roost.model.activity import Blocked, Heard, Ready, Worked
from roost.model.errors import Refusal
from roost.model.intents import Answer, Keys, Post, Reply
from tests.agents import screens

MAKE = {"tool_name": "Bash", "tool_input": {"command": "make"}}
COLOUR = {"question": "Which colour?", "options": [{"label": "Red"}, {"label": "Blue"}]}
SIZE = {"question": "Which size?", "options": []}


def fits(keys, screen):
    """Whether a holder would type them."""
    return bool(re.search(keys.when, "\n".join(screen).rstrip()))


def decision(reply):
    return json.loads(reply.text)["hookSpecificOutput"]["decision"]


def test_a_message_waits_for_the_start_the_turn_and_a_dialog(journal, show):
    def goes():
        return [journal.reader.deliver("Hi", now=now) is not None for now in (False, True)]

    assert goes() == [False, False]
    show("idle")
    assert goes() == [True, True]
    assert Heard("Go") in journal.hook("UserPromptSubmit", prompt="Go")
    assert goes() == [False, True]
    journal.hook("PermissionRequest", **MAKE)
    assert goes() == [False, False]
    journal.hook("Stop")
    assert goes() == [True, True]


def test_background_work_holds_no_message_back(claude):
    claude.screen(screens.CLAUDE_IDLE)
    claude.hook("Stop", background_tasks=[{"id": "server", "status": "running"}])
    assert claude.reader.deliver("Hi", now=False)


def test_keys_fit_only_an_empty_message_box(journal, show, name):
    show("idle")
    keys = journal.reader.deliver("Hi", now=False)
    shown = {
        what: getattr(screens, f"{name}_{what}".upper()) for what in ("idle", "draft", "permission", "trust")
    }
    assert [what for what, screen in shown.items() if fits(keys, screen)] == ["idle"]


def test_a_draft_holds_a_message_back_and_a_hint_does_not(journal, show):
    show("draft")
    assert journal.reader.deliver("Hi", now=False)  # nobody has typed, so it is the harness's own text
    journal.add("typed")
    show("idle")
    show("draft")  # in the same burst of typing
    assert journal.reader.deliver("Hi", now=False) is None
    show("idle")
    assert journal.reader.deliver("Hi", now=False)


def test_a_message_cannot_end_its_own_paste(journal, show):
    show("idle")
    assert "a[201~\r!b" in journal.reader.deliver("a\x1b[201~\r!b", now=False).keys


@pytest.mark.parametrize("text", ["/status", " \x01/status", "\ufeff!ls", "exit", ":q"])
def test_claude_is_typed_no_command(claude, text):
    claude.screen(screens.CLAUDE_IDLE)
    assert "\x1b[200~Message: " in claude.reader.deliver(text, now=False).keys


def test_claude_gets_messages_in_its_inbox_and_never_the_same_line_twice(claude):
    claude.add("hook", payload="Its inbox is /run/inbox")
    claude.add("typed")
    claude.screen(screens.CLAUDE_DRAFT)
    first = claude.reader.deliver("Hi", now=False)
    assert first == Post("/run/inbox", '{"type": "user", "message": {"role": "user", "content": "Hi"}}\n')
    claude.add("sent", id="1", text=first.text)
    assert json.loads(claude.reader.deliver("Hi", now=False).text)["message"]["content"] == "Hi "


@pytest.mark.parametrize(("path", "mode"), [("", "default"), ("/run/inbox", "bypassPermissions")])
def test_claude_is_typed_to_where_its_inbox_is_of_no_use(claude, path, mode):
    claude.add("hook", payload=f"Its inbox is {path}")
    claude.screen(screens.CLAUDE_IDLE)
    claude.hook("UserPromptSubmit", permission_mode=mode)
    assert isinstance(claude.reader.deliver("Hi", now=True), Keys)
    claude.hook("PreToolUse", **MAKE)
    assert claude.reader.deliver("Hi", now=True) is None


def test_claude_is_read_whatever_its_conversation_is_named(claude):
    assert claude.screen(screens.CLAUDE_NAMED_IDLE) == [Ready()]
    assert fits(claude.reader.deliver("Hi", now=False), screens.CLAUDE_NAMED_IDLE)
    claude.hook("UserPromptSubmit")
    assert claude.screen(screens.CLAUDE_NAMED_PERMISSION) == [
        Blocked("permission", "Do you want to proceed?")
    ]


def test_with_nothing_open_there_is_nothing_to_answer(journal, show):
    show("trust")
    with pytest.raises(Refusal, match="only in the agent's terminal"):
        journal.reader.answer(Answer("allow"))


@pytest.mark.parametrize("answer", [Answer(text="yes"), Answer("always")], ids=["text", "always"])
def test_an_answer_that_the_dialog_does_not_offer_is_refused(journal, show, answer):
    journal.hook("PermissionRequest", **MAKE)
    show("permission")
    with pytest.raises(Refusal, match=r"asks for a permission|no way to always allow"):
        journal.reader.answer(answer)


def test_claude_is_answered_through_its_hook(claude):
    rules = [{"type": "addRules"}]
    claude.hook("UserPromptSubmit")
    claude.hook("PermissionRequest", permission_suggestions=rules, **MAKE)
    reply = claude.reader.answer(Answer("always"))
    assert (reply.request, decision(reply)) == (2, {"behavior": "allow", "updatedPermissions": rules})
    assert "Not now" in decision(claude.reader.answer(Answer("deny", "Not now")))["message"]
    assert claude.add("answered", request=2) == [Worked()]
    assert claude.screen(screens.CLAUDE_PERMISSION) == []  # it has yet to close


def test_claudes_hook_is_let_go_once_the_terminal_has_answered(claude):
    claude.hook("PermissionRequest", **MAKE)
    assert claude.reader.leftovers() == []
    claude.hook("PostToolUse", **MAKE)
    assert claude.reader.leftovers() == [Reply(1, "")]
    claude.add("answered", request=1)
    assert claude.reader.leftovers() == []


@pytest.mark.parametrize(("text", "answers"), [("blue\nLarge", ["Blue", "Large"]), ("Any", ["Any", "Any"])])
def test_several_questions_get_a_line_each_or_all_the_whole_text(claude, text, answers):
    events = claude.hook(
        "PermissionRequest", tool_name="AskUserQuestion", tool_input={"questions": [COLOUR, SIZE]}
    )
    assert events == [Blocked("question", "1. Which colour? (Red, Blue) 2. Which size?")]
    assert (
        list(decision(claude.reader.answer(Answer(text=text)))["updatedInput"]["answers"].values()) == answers
    )


def test_codex_is_answered_with_a_key_that_fits_only_that_dialog(codex):
    codex.hook("UserPromptSubmit")
    codex.hook("PermissionRequest", **MAKE)
    keys = codex.reader.answer(Answer("deny", "Not now"))
    title, text = screens.CODEX_PERMISSION
    assert (keys.keys, keys.then_say) == ("n", "Not now")
    assert fits(keys, (title, text))
    assert not fits(keys, (title, text.replace("$ make", "$ rm -r src")))
    assert not fits(keys, (title, text + screens.CODEX_IDLE[1]))
    assert codex.add("sent", id="1", text="n") == [Worked()]


def test_codex_shows_which_of_two_requests_is_open(codex):
    codex.hook("PermissionRequest", tool_name="Bash", tool_input={"command": "sleep 100"})
    codex.hook("PermissionRequest", **MAKE)
    assert codex.screen(screens.CODEX_PERMISSION) == [Blocked("permission", "Bash: make")]


def test_codex_is_answered_by_its_screen_where_no_hook_told_of_the_dialog(codex):
    [blocked] = codex.screen(screens.CODEX_MCP_TOOL)
    assert blocked == Blocked("permission", 'Allow the docs MCP server to run tool "greet"?')
    keys = codex.reader.answer(Answer("always"))
    assert keys.keys == "3"
    assert fits(keys, screens.CODEX_MCP_TOOL)


def test_a_question_that_codex_asks_while_it_works_waits_at_the_end_of_the_turn(codex):
    asked = {"questions": [{"title": "Which?", "options": ["A", "B"]}]}
    codex.hook("UserPromptSubmit")
    assert codex.hook("PostToolUse", tool_name="request_user_input_async", tool_input=asked) == []
    assert codex.screen(screens.CODEX_ASKING_BESIDE_WORK) == []
    assert codex.hook("Stop") == [Blocked("question", "Which?", choices=("A", "B"))]
    assert "\x1b[200~B\x1b[201~" in codex.reader.answer(Answer(text="B")).keys
