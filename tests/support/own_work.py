"""What a `Person` does in workspaces of their own."""

import base64

from tests.support.cli import PATIENCE


def until(person, path, holds):
    """The answer of a route, once this holds of it. It is asked again after each commit."""
    with person.socket("/api/v1/events/stream") as commits:
        while not holds(answer := person.ok("GET", path)):
            try:
                commits.recv(PATIENCE)
            except TimeoutError:
                raise AssertionError(answer) from None
    return answer


def launch(person, **request):
    return person.ok("POST", "/sessions", {"project": "app", "place": "sandbox"} | request)["session"]


def at_rest(person, session):
    return until(person, f"/sessions/{session['id']}", lambda now: now["activity"] in ("waiting", "ended"))


def printed(person, command, **request):
    """By a shell command, in a new worktree unless one is named."""
    session = at_rest(person, launch(person, arguments=["sh", "-c", command], terminal=False, **request))
    return person.get(f"/api/v1/sessions/{session['id']}/logs").text


def refusal(person, method, path, body=None, **query):
    answer = person.request(method, f"/api/v1{path}", json=body, params=query)
    assert answer.is_client_error, answer.text
    return answer.text


def connect(person, name, secret):
    return person.ok("POST", "/account/providers", {"name": name, "secret": secret})


def upload(person, files):
    sent = [
        {"path": path, "content": base64.b64encode(text.encode()).decode()} for path, text in files.items()
    ]
    return person.ok("POST", "/account/dotfiles", {"files": sent})
