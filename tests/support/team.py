"""More people on a scratch roost. They are put straight into its database, each with a device."""

import secrets
import sqlite3
import time
from contextlib import closing

from roost.model.records import new_id
from roost.workbench.tokens import digest_of
from tests.support.devices import Visitor


class Person(Visitor):
    """Calls the API as one user: `ada.get("/api/v1/sessions")`, or `ada.ok("GET", "/sessions")`."""

    def __init__(self, url, user_id, name, token):
        super().__init__(url)
        self.id, self.name, self.token = user_id, name, token
        self.headers["Authorization"] = f"Bearer {token}"

    def ok(self, method, path, body=None, **query):
        __tracebackhide__ = True
        answer = self.request(method, f"/api/v1{path}", json=body, params=query)
        assert answer.is_success, f"{method} {path} as {self.name}: {answer.status_code} {answer.text}"
        return answer.json() if answer.content else None


def add_person(roost, name, role="member", organization="local"):
    """Close it when done, as any httpx client."""
    roost.ok("server", "start")
    user_id, token, now = new_id(), secrets.token_urlsafe(), time.time()
    store(roost, "INSERT OR IGNORE INTO organizations (id, name) VALUES (?, ?)", organization, organization)
    store(
        roost,
        "INSERT INTO users (id, name, organization_id, role) VALUES (?, ?, ?, ?)",
        *(user_id, name, organization, role),
    )
    store(
        roost,
        "INSERT INTO devices (id, owner_id, name, kind, digest, created_at, seen_at)"
        " VALUES (?, ?, 'A test', 'paired', ?, ?, ?)",
        *(new_id(), user_id, digest_of(token), now, now),
    )
    return Person(roost.client.server_status()["url"], user_id, name, token)


def accept(link, name):
    """The answer to one who opens an invitation's link, and gives this name."""
    with Visitor(link) as stranger:
        secret = link.partition("#join=")[2]
        return stranger.post("/api/v1/invitations/accept", json={"secret": secret, "name": name})


def joined(link, name):
    answer = accept(link, name).raise_for_status().json()
    return Person(link, answer["person"]["id"], answer["person"]["name"], answer["token"])


def store(roost, statement, *values):
    with closing(sqlite3.connect(roost.home.database, timeout=30)) as database, database:
        return database.execute(statement, values).fetchall()
