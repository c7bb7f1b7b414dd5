"""The file that points a home at a remote server, and the addresses that may be put in it."""

import json
import os
from dataclasses import asdict, dataclass
from urllib.parse import urlsplit

from roost.client.secret_files import save_secret_json
from roost.home import Home
from roost.model.addresses import is_loopback, name_of, public_origin
from roost.model.errors import Invalid, Refusal, refusal_for


@dataclass(frozen=True)
class Login:
    url: str  # an origin, as a browser writes it
    authority: str | None = None  # the certificates, in PEM, that are trusted in place of the system's
    token: str = ""
    device: str = ""
    user: str = ""

    @property
    def is_exposed(self) -> bool:
        """Whether others on the network can read along."""
        return self.url.startswith("http:") and not is_loopback(name_of(self.url))

    def __repr__(self) -> str:
        return f"Login({self.url})"


def server_address(typed: str) -> str:
    """A host alone means HTTPS."""
    url = public_origin(typed if "://" in typed else f"https://{typed}") or ""
    try:
        urlsplit(url).port  # noqa: B018 - reading it checks it
    except ValueError:
        raise Invalid(
            f"{typed} has no valid host and port.", hint="Write it like https://roost.example.net."
        ) from None
    return url


def load_login(home: Home) -> Login:
    try:
        with open(home.login, "rb") as file:
            login = Login(**json.load(file))
        server_address(login.url)
    except OSError as error:
        raise refusal_for(error, home.login) from None
    except (ValueError, TypeError, Invalid):
        raise Refusal(
            f"{home.login} is damaged.", hint="Run `roost login URL` again, or `roost logout`."
        ) from None
    return login


def save_login(home: Home, login: Login) -> None:
    try:
        os.makedirs(home.folder, mode=0o700, exist_ok=True)
        save_secret_json(home.login, asdict(login))
    except OSError as error:
        raise refusal_for(error, home.login) from None
