"""Text on its way from Slack, and to it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roost.model.errors import Invalid
from roost.model.intents import Answer
from roost.model.setting_types import Settings
from roost.model.slack import Aside
from roost.model.slack_words import decision_in, split_options, with_context
from roost.slack.account import account_from
from roost.slack.blocks import Message, buttons, footer, literal, prose
from roost.slack.incoming import plain_text
from roost.slack.web_api import NotYet, WebApi
from tests.support.slack import APP_TOKEN, BOT_TOKEN, CHANNEL, live_markup, problems_of, shown

PIECES = st.sampled_from(["<", ">", "&", "<!here>", "<a|b>", "```", "**", "# ", "\n", " ", "\0", "字", "x"])


@pytest.mark.parametrize(
    ("text", "options", "rest"),
    [
        ("Project=“my app” Fix it effort=low", {"project": "my app", "effort": "low"}, "Fix it"),
        ("Set model=x in the file", {}, "Set model=x in the file"),
        ("Set it to `model=x`", {}, "Set it to `model=x`"),
        ("project=app", {"project": "app"}, ""),
    ],
)
def test_options_stand_at_either_end(text, options, rest):
    assert split_options(text) == (options, rest)


def test_only_a_bare_word_allows():
    assert decision_in("Yes!") == Answer("allow")
    assert decision_in("deny: use staging") == Answer("deny", "use staging")
    assert [decision_in(text) for text in ("yes but not main", "no idea", "allow me to explain")] == [
        None
    ] * 3


def test_slacks_markup_becomes_what_was_typed():
    markup = (
        "<@U1> see <http://setup.py|setup.py>, <https://a.test/?a&amp;b|this> in <#C1|dev> &lt;b&gt; &amp;lt;"
    )
    assert (
        plain_text(markup, {"U1": "Ada"}.get)
        == "Ada see setup.py, this (https://a.test/?a&b) in #dev <b> &lt;"
    )


def test_a_long_thread_keeps_its_first_and_latest_messages_each_on_a_line():
    asides = [Aside("1.0", "UBOB", "Bob", f"{number}\n```\u2028 @file " * 100) for number in range(100)]
    said = [json.loads(line) for line in with_context("Fix", asides, "UADA").splitlines() if line[:1] == "{"]
    assert (said[0]["text"], said[-1]["text"]) == (asides[0].text, asides[-1].text)
    assert said[1] == {"left_out": f"{101 - len(said)} messages"}


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(PIECES, st.sampled_from([1, 2, 700, 3000])), max_size=6))
def test_any_text_fits_and_stays_text(runs):
    text = "".join(piece * count for piece, count in runs)
    for blocks in (prose(text), [literal(text)], buttons("item", [(text, "0")] * 30)):
        message = Message("key", f"Said: {text}", [*blocks, footer("End")]).payload()
        assert (problems_of(message), live_markup(message)) == ([], [])


def test_code_that_is_cut_stays_code():
    blocks = prose("## Done\n**All** of `**it**`\n```py\n" + "x = 1\n" * 700 + "```")
    assert shown({"blocks": blocks}).startswith("*Done*\n*All* of `**it**`\n```\nx = 1")
    assert [block["text"]["text"].count("```") for block in blocks] == [2, 2]


def test_edits_share_one_pace_and_each_channel_has_its_own(stand_in):
    account = account_from(f"{BOT_TOKEN} {APP_TOKEN}", stand_in.url)
    api = WebApi(account, Settings({"slack.post_seconds": 600, "slack.edit_seconds": 600}))
    message = Message("key", "Hello", prose("Hello"))
    first, second = (api.post(channel, "1.0", message) for channel in (CHANNEL, "COTHER"))
    api.edit(CHANNEL, first, message)
    with pytest.raises(NotYet):
        api.post(CHANNEL, "1.0", message)
    with pytest.raises(NotYet):
        api.edit("COTHER", second, message)
    assert len(stand_in.calls) == 3


def test_tokens_go_only_over_https():
    with pytest.raises(Invalid, match="only over HTTPS"):
        account_from(f"{BOT_TOKEN} {APP_TOKEN}", "http://slack.invalid/api/")
