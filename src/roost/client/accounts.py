"""The client's methods for what a person has connected to the server."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from roost.client.line import Calls

if TYPE_CHECKING:
    from roost.model.checkouts import CarriedFile
    from roost.wire.accounts import Account


class Accounts(Calls):
    """Each returns all that is connected now, without a secret."""

    def account(self) -> Account:
        return self._account("GET", "")

    def connect_provider(self, name: str, secret: str) -> Account:
        """For codex, `secret` is the auth.json of a login that nothing else will use again."""
        return self._account("POST", "/providers", {"name": name, "secret": secret})

    def remove_provider(self, name: str) -> Account:
        return self._account("DELETE", "/providers", name=name)

    def set_git_author(self, author: str) -> Account:
        return self._account("PUT", "/author", {"author": author})

    def make_ssh_key(self) -> Account:
        """One that exists stays."""
        return self._account("POST", "/ssh-key")

    def remove_ssh_key(self) -> Account:
        return self._account("DELETE", "/ssh-key")

    def set_git_token(self, host: str, token: str) -> Account:
        return self._account("POST", "/tokens", {"host": host, "token": token})

    def remove_git_token(self, host: str) -> Account:
        return self._account("DELETE", "/tokens", host=host)

    def add_dotfiles(self, files: Sequence[CarriedFile], replacing: Sequence[str] = ()) -> Account:
        """Their paths are below the home. The other files in the folders of `replacing` go."""
        sent = [
            {
                "path": each.path,
                "content": base64.b64encode(each.content).decode(),
                "executable": each.executable,
            }
            for each in files
        ]
        return self._account("POST", "/dotfiles", {"files": sent, "replacing": list(replacing)})

    def remove_dotfiles(self, path: str) -> Account:
        return self._account("DELETE", "/dotfiles", path=path)

    def _account(self, method: str, below: str, body: object | None = None, /, **query: object) -> Account:
        return cast("Account", self._json(method, f"/account{below}", body, **query))
