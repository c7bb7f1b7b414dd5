"""The Slack app's tokens, in a file that only the user can read. They never reach the server."""

import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from urllib.parse import urlsplit

from roost.client.secret_files import save_secret_json
from roost.home import Home
from roost.model.addresses import is_loopback, name_of
from roost.model.errors import Invalid, NotFound, Refusal

USUAL_API = "https://slack.com/api/"

_TOKEN = re.compile(r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{8,}")


@dataclass(frozen=True)
class Account:
    bot_token: str = field(repr=False)
    app_token: str = field(repr=False)
    api_url: str  # no setting, since a device can change those, and would then be sent the tokens
    team: str = ""
    team_name: str = ""
    bot_user: str = ""
    bot_name: str = ""


def account_from(typed: str, api_url: str) -> Account:
    """The two tokens in any order, also as lines of a .env file."""
    tokens = _TOKEN.findall(typed)
    bot, app = ([each for each in tokens if each.startswith(kind)] for kind in ("xoxb-", "xapp-"))
    if len(bot) != 1:
        raise Invalid("There must be one bot token.", "It starts with xoxb-, and is under Install App.")
    if len(app) != 1:
        raise Invalid(
            "There must be one app-level token.",
            hint="It starts with xapp-. Make it under Basic Information, with the scope connections:write.",
        )
    with suppress(ValueError):
        scheme, host = urlsplit(api_url).scheme, name_of(api_url)
        if host and (scheme == "https" or (scheme == "http" and is_loopback(host))):
            return Account(bot[0], app[0], api_url.removesuffix("/") + "/")
    raise Invalid("The tokens are sent only over HTTPS.", hint=f"Give an address like {USUAL_API}.")


def without_tokens(text: str) -> str:
    return _TOKEN.sub("[a Slack token]", text)


def account_file(home: Home) -> str:
    return home.path("slack.json")


def is_set_up(home: Home) -> bool:
    return os.path.exists(account_file(home))


def load_account(home: Home) -> Account:
    try:
        with open(account_file(home), encoding="utf-8") as file:
            return Account(**json.load(file))
    except FileNotFoundError:
        raise NotFound("Slack is not set up.", hint="Run `roost slack setup`.") from None
    except (ValueError, TypeError):
        raise Refusal(f"{account_file(home)} is damaged.", hint="Run `roost slack setup` again.") from None


def save_account(home: Home, account: Account) -> None:
    home.make()
    save_secret_json(account_file(home), asdict(account))
