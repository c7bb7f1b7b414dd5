from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from roost.cli.arguments import connect, json_option
from roost.cli.commands.account.secrets import TAKES_STRAYS, read_secret
from roost.cli.output import note, print_json, say
from roost.model.accounts import provider_named
from roost.model.errors import NotFound, Refusal


@click.command("connect", context_settings=TAKES_STRAYS)
@click.argument("name", metavar="PROVIDER")
@json_option
@click.pass_context
def connect_(context: click.Context, name: str, as_json: bool) -> None:
    """Connect an account of yours. A key is asked for, or read from stdin.

    PROVIDER is claude (a token from `claude setup-token`), codex (signs you in with ChatGPT), or for an API
    key anthropic, openai, gemini, openrouter, or the name of any other provider's variable.

    \b
    Examples:
      roost account connect claude
      pass show anthropic | roost account connect anthropic
      roost account connect codex -- --device-auth
      roost account connect GROQ_API_KEY
    """
    provider, client = provider_named(name), connect()
    client.account()  # a server that is out of reach is found before any login is made for it
    secret = read_secret(f"Your {provider.title}:") if provider.variable else _new_codex_login(context.args)
    mine = client.connect_provider(provider.name, secret)
    if as_json:
        print_json(mine)
    else:
        say(f"Connected your {provider.title}. Your agents get it when they next start.")


@click.command()
@click.argument("name", metavar="PROVIDER")
@json_option
def rm(name: str, as_json: bool) -> None:
    """Remove an account.

    \b
    Examples:
      roost account rm anthropic
    """
    provider = provider_named(name)
    mine = connect().remove_provider(provider.name)
    if as_json:
        print_json(mine)
    else:
        say(f"Removed your {provider.title}.")
        note(
            "It stays valid until you revoke it with its provider, and an agent that runs may still have it."
        )


def _new_codex_login(arguments: Sequence[str]) -> str:
    """One of its own: with a copy of this machine's, the first to renew it would sign the other out."""
    with tempfile.TemporaryDirectory(prefix="roost-codex-") as folder:
        argv = ["codex", "--config=cli_auth_credentials_store=file", "login", *arguments]
        try:
            subprocess.run(argv, env={**os.environ, "CODEX_HOME": folder}, stdout=sys.stderr, check=True)
            return Path(folder, "auth.json").read_text() if os.path.exists(f"{folder}/auth.json") else ""
        except FileNotFoundError:
            raise NotFound(
                "Codex makes that login, and it is not installed on this machine.",
                hint="Run `npm install -g @openai/codex`, or connect an API key as openai.",
            ) from None
        except subprocess.CalledProcessError:
            raise Refusal(
                "`codex login` failed, so nothing was connected.",
                hint="With no browser here, run `roost account connect codex -- --device-auth`.",
            ) from None
