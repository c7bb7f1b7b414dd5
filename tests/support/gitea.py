"""A real Gitea on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.cli import PATIENCE
from tests.support.repos import git

PROGRAMS = Path(__file__).parents[2] / ".tools/forges/bin"
_NOBODY = 65534
_PASSWORD = "not-a-secret-1"
_SETTINGS = """\
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
{ssh}
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[log]
LEVEL = Info
logger.router.MODE =
[cron.update_checker]
ENABLED = false
"""
_SSH = """\
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = {port}
SSH_SERVER_HOST_KEYS = {key}"""


def program(name):
    assert (PROGRAMS / name).exists(), f"{name} is missing: run scripts/install-forges."
    return PROGRAMS / name


class Gitea:
    """With the users ada and bob. Its lists have pages of two."""

    def __init__(self, *, ssh=False):
        self._folder = Path(tempfile.mkdtemp(prefix="gitea-"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        over_ssh = self._offer_ssh() if ssh else "DISABLE_SSH = true"
        (self._folder / "app.ini").write_text(
            _SETTINGS.format(folder=self._folder, port=self.port, ssh=over_ssh)
        )
        # It refuses to run as root, and another user may not be let into root's folders.
        shutil.copy(program("gitea"), self._folder)
        self._as = {"cwd": self._folder, "env": {"HOME": str(self._folder), "PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:
            for path in (self._folder, *self._folder.iterdir()):
                os.chown(path, _NOBODY, _NOBODY)
            self._as |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        self._run("migrate")
        self.tokens = {name: self._add_user(name) for name in ("ada", "bob")}
        self._server = subprocess.Popen(self._argv("web"), stdout=subprocess.DEVNULL, **self._as)
        self._http = httpx.Client(
            base_url=f"{self.url}/api/v1", transport=httpx.HTTPTransport(retries=8), timeout=60
        )
        self._names = (f"app{number}" for number in itertools.count())

    def close(self):
        self._http.close()
        self._server.kill()
        self._server.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def once_ready(self, method, path, by="ada", **fields):
        """It takes in a push after answering it, and refuses what depends on that until then."""
        deadline = time.monotonic() + PATIENCE
        while not (answer := self._ask(method, path, by, fields)).is_success:
            assert time.monotonic() < deadline, answer.text

    def call(self, method, path, by="ada", **fields):
        answer = self._ask(method, path, by, fields)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def signed_url(self, repository, by="ada"):
        return f"http://{by}:{self.tokens[by]}@127.0.0.1:{self.port}/{repository}.git"

    def host(self, roost, url=None, checkout=None):
        """Put the user's repository here as its origin, with nothing but a token to reach it by."""
        repository = self.call("POST", "user/repos", name=next(self._names))["full_name"]
        git(checkout := checkout or roost.repo, "push", "--quiet", self.signed_url(repository), "main")
        self.once_ready("GET", f"repos/{repository}/commits")
        git(checkout, "remote", "add", "origin", f"{url or self.url}/{repository}.git")
        roost.environment |= {"GITEA_TOKEN": self.tokens["ada"], "GITEA_HOST": url or self.url}
        return repository

    def _offer_ssh(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.ssh_url, key = f"ssh://git@127.0.0.1:{port}", self._folder / "host-key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        return _SSH.format(port=port, key=key)

    def _ask(self, method, path, by, fields):
        headers = {"Authorization": f"token {self.tokens[by]}"}
        return self._http.request(method, path, json=fields or None, headers=headers)

    def _add_user(self, name):
        details = (f"--username={name}", f"--password={_PASSWORD}", f"--email={name}@example.com")
        self._run("admin", "user", "create", *details, "--must-change-password=false")
        return self._run(
            "admin", "user", "generate-access-token", f"--username={name}", "--scopes=all", "--raw"
        ).split()[-1]

    def _argv(self, *arguments):
        return [self._folder / "gitea", "--config", self._folder / "app.ini", *arguments]

    def _run(self, *arguments):
        done = subprocess.run(self._argv(*arguments), capture_output=True, text=True, check=False, **self._as)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
