import base64

import pytest

from tests.support.models.steps import Call, Fail, Hold, Overloaded, Run, Say, Write
from tests.support.real_pi import DOLLARS_A_TOKEN

pytestmark = pytest.mark.full

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
ASKS_AS_IT_STARTS = (
    'export default (pi) => pi.on("session_start", (_, ctx) => ctx.ui.confirm("Set up?", ""));'
)


def told(roost, session, kind, field="text"):
    return [part[field] for part in roost.json("transcript", session.id) if part["kind"] == kind]


def test_messages_tools_a_retry_a_failure_and_another_model(roost, sessions, pi, tmp_path):
    pi.configure(retry={"enabled": True, "baseDelayMs": 1})
    pi.write("prompts/greet.md", "An expanded template")
    prompt = "/greet " + "wörd\u2028" * 30_000 + "end"
    (tmp_path / "prompt").write_text(prompt)
    (tmp_path / "pixel.png").write_bytes(base64.b64decode(PIXEL))
    roost.task("A task to be listed")
    edit = Call("edit", {"path": "a", "edits": [{"oldText": "one", "newText": "two"}]})
    pi.model.will(
        Overloaded(), Write("a", "one\n"), edit, Call("list_tasks", server="roost"), Say("Seen.", "Hm.")
    )
    given = ("--prompt-file", tmp_path / "prompt", "--image", tmp_path / "pixel.png")
    session = sessions.launch(pi, "--chat", *given, "--model", "scripted/priced", "--effort", "high", "--ask")
    assert session.waits_for("turn_ended") == "Seen."
    assert "--ask is ignored" in session.notices
    assert pi.model.requests[-1].user_texts == (prompt,)
    assert PIXEL in pi.model.requests[-1].text
    assert [len(images) for images in told(roost, session, "user", "images")] == [1]
    assert told(roost, session, "notice") == ["pi tries again (1 of 3): Overloaded"]
    assert told(roost, session, "reasoning") == ["Hm."]
    assert "-one\n+two\n" in told(roost, session, "tool", "diff")[1]
    assert "A task to be listed" in told(roost, session, "tool", "output")[2]
    cost = pytest.approx(pi.model.usage["tokens"] * DOLLARS_A_TOKEN)
    assert told(roost, session, "summary", "cost") == [cost]

    pi.model.will(Fail(401, "Who are you?", "authentication_error"), Say("Changed."))
    roost.ok("send", session.id, "!touch ran")
    session.comes_to_wait_for("sign_in")
    roost.ok("set", session.id, "--model", "usual")
    roost.ok("send", session.id, "Again")
    session.ends_its_turn("Changed.")
    assert (pi.model.requests[-1].model, pi.model.requests[-1].effort) == ("usual", "high")
    session.has_used_what_the_model_reported()
    assert session.shown()["usage"]["cost"] == cost


def test_an_extensions_dialogs_and_interrupts(roost, sessions, pi):
    pi.ask_before_commands()
    pi.write("extensions/starts.js", ASKS_AS_IT_STARTS)
    pi.model.will(Run("touch allowed"), Run("touch denied"), Run("touch interrupted"))
    session = sessions.launch(pi, "Touch them", "--chat")
    assert session.waits_for("permission") == "Run touch allowed?"
    assert "dismissed: Set up?" in told(roost, session, "notice")[0]
    roost.kill_server()
    roost.ok("answer", session.id, "--allow")
    session.until(lambda shown: (shown["waiting"] or {}).get("reason") == "Run touch denied?")
    roost.ok("answer", session.id, "--deny", "Not that one")
    session.until(lambda shown: (shown["waiting"] or {}).get("reason") == "Run touch interrupted?")
    assert pi.model.requests[-1].user_texts == ("Touch them", "Not that one")
    roost.ok("interrupt", session.id)
    session.comes_to_wait_for("turn_ended")
    assert told(roost, session, "tool", "state") == ["done", "refused", "interrupted"]
    assert {"allowed", "denied", "interrupted"} & {path.name for path in session.path.iterdir()} == {
        "allowed"
    }

    pi.model.will(thinking := Hold(Say("Never said.")), Say("Steered."))
    roost.ok("send", session.id, "Think")
    thinking.wait_until_reached()
    roost.ok("send", session.id, "/left", "--now")
    session.until(lambda shown: shown["messages"][-1]["state"] == "delivered")
    roost.ok("interrupt", session.id)
    session.ends_its_turn("Steered.")
    assert pi.model.requests[-1].user_texts[-2:] == ("Think", "/left")
    assert told(roost, session, "summary", "outcome") == ["interrupted", "interrupted", "completed"]


def test_a_chat_has_only_the_trust_that_the_user_gave(roost, sessions, pi):
    (roost.repo / ".pi").mkdir()
    (roost.repo / ".pi/APPEND_SYSTEM.md").write_text("From the project")
    session = sessions.turn(pi, "Hello", "--chat")
    assert "From the project" not in pi.model.requests[-1].text
    assert not (pi.folder / "trust.json").exists()
    pi.trust(roost.repo)
    assert "From the project" in session.stop_and_resume("Again").text
    [notice] = told(roost, session, "notice")
    assert "not trusted" in notice
