from contextlib import nullcontext

import pytest
from inline_snapshot import snapshot

from roost.home import Home
from roost.model.errors import Invalid, Refusal
from roost.model.people import check_standing, checked_name
from roost.model.records import User
from roost.workbench.settings_catalogue import settings_file

PEOPLE = {
    "local": User("local", "local", "home", "operator"),
    "opal": User("opal", "opal", "home", "operator"),
    "olga": User("olga", "olga", "home", "owner"),
    "max": User("max", "max", "home", "member"),
    "sole": User("sole", "sole", "other", "owner"),
    "mia": User("mia", "mia", "other", "member"),
}


@pytest.mark.parametrize(
    ("actor", "person", "role", "refusal"),
    [
        ("olga", "max", "owner", None),
        ("olga", "max", None, None),
        ("olga", "olga", "member", None),
        ("olga", "olga", None, "remove yourself"),
        ("olga", "olga", "operator", "Only an operator"),
        ("olga", "opal", "member", "Only an operator"),
        ("olga", "opal", None, "Only an operator"),
        ("local", "opal", None, None),
        ("opal", "local", "owner", "stays an operator"),
        ("opal", "local", None, "stays an operator"),
        ("sole", "sole", "member", "last owner"),
        ("opal", "sole", None, "last owner"),
        ("opal", "sole", "operator", None),
        ("sole", "mia", None, None),
    ],
)
def test_who_may_be_given_which_role(actor, person, role, refusal):
    person = PEOPLE[person]
    colleagues = [each for each in PEOPLE.values() if each.organization_id == person.organization_id]
    with pytest.raises(Refusal, match=refusal) if refusal else nullcontext():
        check_standing(PEOPLE[actor], person, colleagues, role)


@pytest.mark.parametrize("text", ["", "a b", "-ada", "a/b", "a\x1b[31m", "a\u202e", "a" * 33, "Roost", "you"])
def test_what_can_not_be_a_name(text):
    with pytest.raises(Invalid):
        checked_name(text)


def test_a_name_is_normalized():
    assert [checked_name(text) for text in (" Zoe\u0308 ", "\uff41da", "李.雷")] == ["Zoë", "ada", "李.雷"]


def test_the_settings_that_are_not_the_operators_alone(tmp_path):
    """Add none that has the server run a command, open a path, widen a workspace, or spend its resources."""
    delegated = [each for each in settings_file(Home(str(tmp_path))).listed() if each.delegated]
    assert all(each.per_project and not each.confidential for each in delegated)
    assert " ".join(sorted(each.key for each in delegated)) == snapshot(
        "autopilot.agent autopilot.at_limit autopilot.day_dollars autopilot.day_tokens autopilot.fallback "
        "autopilot.land autopilot.limit_tries autopilot.on autopilot.retries autopilot.task_dollars "
        "autopilot.task_tokens autopilot.to_review checks.returns forge.kind handoff.characters "
        "harness.codex.cloud_environment landing.automatic landing.automatic_local notify.muted notify.push "
        "notify.push_seconds proposals.returns sessions.foreground sessions.readonly worktrees.branch "
        "worktrees.place"
    )
