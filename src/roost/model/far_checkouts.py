"""Where a user stands whose folder is on another machine than the server."""

from dataclasses import dataclass

from roost.model.errors import Invalid
from roost.model.remotes import is_on_a_host


@dataclass(frozen=True)
class FarCheckout:
    """A request names it in place of a folder, as `URL#BRANCH:SUBFOLDER`. All but the URL is optional."""

    url: str  # of its origin
    branch: str = ""  # as origin names it
    subfolder: str = ""

    def __str__(self) -> str:
        return f"{self.url}#{self.branch}:{self.subfolder}"


def far_checkout(folder: str | None) -> FarCheckout | None:
    """None for a folder on the server's machine."""
    url, _, rest = (folder or "").partition("#")
    if not is_on_a_host(url):
        return None
    branch, _, subfolder = rest.partition(":")
    if ".." in subfolder.split("/"):
        raise Invalid(f"{subfolder} leads out of its checkout.", hint="Give a folder inside it.")
    return FarCheckout(url, branch, subfolder.strip("/"))
