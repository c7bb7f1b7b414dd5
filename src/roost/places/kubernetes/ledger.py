"""What a new server needs to know of a pod. It is written before the pod is asked for."""

import json
import os
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from roost.git import folders
from roost.model.errors import refusal_for
from roost.places.kubernetes.cluster import Target


@dataclass(frozen=True)
class Ledger:
    target: Target
    was_made: bool = False
    fate: str = ""  # why the cluster ended it
    variables: dict[str, str] = field(default_factory=dict)  # its image's; empty until it was reached
    library: str = ""  # its emulator
    lacks_git: bool = False
    sent: dict[str, list[str]] = field(default_factory=dict)  # by repository, the tips that it has


class Ledgers:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._server_file = os.path.join(folder, "server")
        self._server = ""

    @property
    def has_any_history(self) -> bool:
        return os.path.exists(self._server_file)

    @property
    def server(self) -> str:
        """Tells this home's pods from those of others in the same namespace."""
        self._server = self._server or folders.read_text(self._server_file)
        if not self._server:
            self._write(self._server_file, (made := secrets.token_hex(4)).encode())
            self._server = made
        return self._server

    def listed(self) -> list[tuple[str, int]]:
        """By worktree and incarnation."""
        parts = (name.split(".") for name in os.listdir(self._folder) if name.endswith(".json"))
        return [(each[0], int(each[1])) for each in parts if len(each) == 3 and each[1].isdecimal()]

    def read(self, key: str, incarnation: int) -> Ledger | None:
        found = folders.read_json(self._path(key, incarnation))
        return Ledger(**{**found, "target": Target(**found["target"])}) if found else None

    def write(self, key: str, incarnation: int, ledger: Ledger) -> None:
        self._write(self._path(key, incarnation), json.dumps(asdict(ledger)).encode())

    def remove(self, key: str, incarnation: int) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path(key, incarnation))

    def _path(self, key: str, incarnation: int) -> str:
        return os.path.join(self._folder, f"{key}.{incarnation}.json")

    def _write(self, path: str, content: bytes) -> None:
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
        except OSError as error:
            raise refusal_for(error, path) from error
        folders.write_whole(path, content)
