"""Who may use each route and tool. Every module here has `RULES`, by the name of the route's function.

In a rule's `body`, `query` and `at`, "{session}" and the like stand for things of `scene.py`.
"""

import importlib
import pkgutil
from dataclasses import dataclass, field

ALLOWED = "allowed"  # it may still be refused, for another cause than who asks
ANSWERED = "answered"  # it is about the caller's own things, which they may lack


@dataclass(frozen=True)
class Rule:
    """What a member gets who can't see the project, and one who can. A stranger gets 401."""

    outsider: int | str
    viewer: int | str
    body: dict | None = None
    query: dict = field(default_factory=dict)
    at: dict = field(default_factory=dict)  # the parameters in its path
    is_public: bool = False
    shows_viewer: bool = False  # something of the project, so that its absence for the outsider counts

    def __call__(self, body=None, /, *, at=None, **query):
        return Rule(self.outsider, self.viewer, body, query, at or {}, self.is_public, self.shows_viewer)


PUBLIC = Rule(ANSWERED, ANSWERED, is_public=True)
OWN = Rule(ANSWERED, ANSWERED)
LIST = Rule(ALLOWED, ALLOWED, shows_viewer=True)
READ = Rule(404, ALLOWED)
ADD = Rule(404, ALLOWED)  # a task, a comment, a session of one's own
STEER = Rule(404, 403)  # for the owner of the session or worktree
MANAGE = Rule(404, 403)  # for the owner of the project, or of the organization
HIDDEN = Rule(404, 404)  # the owner's alone
ORGANIZATION = Rule(403, 403)  # for its owners
OPERATE = Rule(403, 403)
MACHINE = Rule(403, 403)  # for the server's own user
TOKEN_DOOR = Rule(401, 401)  # a device's token is not the one that it takes


def all_rules():
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return {name: rule for module in modules for name, rule in module.RULES.items()}
