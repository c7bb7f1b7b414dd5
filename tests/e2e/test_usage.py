"""Which day and model a token and a dollar belong to."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from tests.support.usage import move_usage_to


def figures(totals):
    return [(each["name"], each["tokens"], each["cost"]) for each in totals]


@pytest.mark.full
def test_usage_is_split_at_the_servers_midnight(roost):
    # A zone where it is about noon, so that no midnight passes meanwhile, and whose midnight isn't UTC's.
    offset = timedelta(hours=12 - datetime.now(UTC).hour, minutes=30)
    roost.environment["TZ"] = f"TEST{'-' if offset > timedelta() else '+'}{abs(offset)}"
    midnight = datetime.now(timezone(offset)).replace(hour=0, minute=0, second=0, microsecond=0)
    last_second = midnight - timedelta(seconds=1)
    today, yesterday = str(midnight.date()), str(last_second.date())

    def has_used(session, **figure):
        roost.event(session, lambda event: figure.items() <= event["data"].items())

    chat = roost.agent("spend 1000 0 0.25", "--chat", "--model", "large")
    has_used(chat, tokens=1110)
    has_used(chat, cost=0.25)
    move_usage_to(roost, last_second)
    roost.ok("send", chat["id"], "spend 2000 0 0.5")
    has_used(chat, tokens=3220)
    has_used(chat, cost=0.75)
    roost.ok("server", "restart")  # which reads all of it again
    terminal = roost.agent("spend 4000 0 1", "--model", "small")
    has_used(terminal, tokens=4110)

    assert figures(roost.json("usage", "--by", "day")) == [(today, 6220, 0.5), (yesterday, 1110, 0.25)]
    assert sorted(figures(roost.json("usage", "--by", "model", "--days", "1"))) == [
        ("large", 2000, 0.5),
        ("script", 220, None),
        ("small", 4000, None),
    ]
    assert roost.ok("usage", "--by", "model").stdout.split("\n")[0].split()[-2:] == ["OUTPUT", "COST"]
    assert "≥ $0.50" in roost.ok("usage", "--by", "day").stdout  # the terminal's cost is not in it
    client = roost.client
    assert client.overview()["tokens_today"] == 6220
    report = client.usage_report(days=3, rank="cost")
    assert [each["tokens"] for each in report["days"]] == [None, 1110, 6220]
    assert figures(report["sessions"]) == [(chat["id"], 3220, 0.75), (terminal["id"], 4110, None)]
    assert client.usage_report(rank="tokens")["sessions"][0]["name"] == terminal["id"]
    assert sum(each["cost"] or 0 for each in report["slices"]) == pytest.approx(report["total"]["cost"])

    roost.ok("stop", terminal["id"])
    roost.ok("delete", terminal["id"])
    assert client.overview()["tokens_today"] == client.usage("day")[0]["tokens"] == 2110
