"""The errors that reach a user: each names a cause and a remedy."""

import errno


class Refusal(Exception):
    """roost did not do what was asked. `message` says why, and `hint` what to do about it."""

    code = "refused"
    override: str | None = None  # the request's field that would get past it

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}"

    def to_json(self) -> dict[str, str]:
        fields = {"code": self.code, "message": self.message, "hint": self.hint}
        return fields | {"override": self.override} if self.override else fields

    @staticmethod
    def from_json(fields: dict[str, str]) -> "Refusal":
        kinds = {(kind.code, kind.override): kind for kind in Refusal.__subclasses__()}
        return kinds.get((fields["code"], fields.get("override")), Refusal)(fields["message"], fields["hint"])

    @staticmethod
    def from_a_workspace(fields: dict[str, str]) -> "Refusal":
        """What runs there must not make a client sign out, or replace its server."""
        refusal = Refusal.from_json(fields)
        is_the_servers_to_say = isinstance(refusal, Unauthorized | Foreign | Outdated | TooOften)
        return Refusal(refusal.message, refusal.hint) if is_the_servers_to_say else refusal


class NotFound(Refusal):
    code = "not_found"


class Invalid(Refusal):
    """The request is wrong in itself, whatever state roost is in."""

    code = "invalid"


class InATurn(Refusal):
    """It would cut off what an agent is doing."""

    code = "in_a_turn"


class NotConnected(Refusal):
    """A desktop app lacks roost's tools, and the client wanted to ask the user about that."""

    code = "not_connected"


class Guarded(Refusal):
    """A guard holds a removal or a landing back."""

    override = "force"


class BuiltOn(Refusal):
    """The base has moved on or been pushed since a landing, so only a revert can take that back."""

    override = "revert"


class Unauthorized(Refusal):
    code = "unauthorized"


class Forbidden(Refusal):
    """The actor sees it, and may not do that to it."""

    code = "forbidden"


class Foreign(Refusal):
    """The request is for another host, or comes from another site's page."""

    code = "foreign"


class TooOften(Refusal):
    code = "too_often"


class Denied(Refusal):
    """A remote or a forge wants credentials, or better ones."""

    code = "denied"


class Outdated(Refusal):
    """The server is older than its client, and did nothing."""

    code = "outdated"


class Unreachable(Refusal):
    """The server, or a part that it relies on, does not answer."""

    code = "unreachable"


class DiskFull(Refusal):
    code = "disk_full"


def disk_full(where: str) -> DiskFull:
    return DiskFull(f"The disk that holds {where} is full.", hint="Free some space, then try again.")


def not_text(error: UnicodeEncodeError) -> Invalid:
    return Invalid(f"{error.object[:200]!r} is not UTF-8 text.", hint="Rename it, or type it in UTF-8.")


def refusal_for(error: OSError, where: str) -> Refusal:
    """Word a failed system call. `where` stands in when the error names no path."""
    path = str(error.filename or where)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(path)
    return Refusal(
        f"Can't use {path}: {error.strerror or error}.",
        hint="Check that it exists and that your user may read and write it.",
    )
