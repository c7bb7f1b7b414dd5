"""Logging in from another machine, and fetching a change to it."""

from tests.team.rules import HIDDEN, PUBLIC, READ

RULES = {
    "begin_login": PUBLIC({"name": "A laptop"}),
    "await_login": PUBLIC,
    "get_login": HIDDEN(at={"code": "WRONG"}),
    "approve_login": HIDDEN(at={"code": "WRONG"}),
    "deny_login": HIDDEN(at={"code": "WRONG"}),
    "pack_change": READ({"have": []}),
}
