"""The `roost` command as a user runs it, with a home, a user and a repository of its own."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from roost.client import Client, Refusal
from roost.home import Home
from tests.support import apart
from tests.support.repos import make_repo
from tests.support.terminal import Terminal
from tests.support.tools import Tools

PATIENCE = 60
_THE_MACHINES_OWN = {"claude", "codex", "opencode", "pi", "notify-send", "gh", "glab"}


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str
    scratch: str

    @property
    def transcript(self):
        """All that the user sees, without what differs from run to run."""
        text = (self.stdout + self.stderr).replace(self.scratch, "…")
        text = re.sub(r"\b[a-f][0-9a-f]{7}\b", "ID", text)
        return text + (f"[exit {self.status}]" if self.status else "")


class Cli:
    def __init__(self, scratch, path):
        self.scratch = Path(scratch).resolve()
        self.user_home = self.scratch / "user"
        self.user_home.mkdir(parents=True)
        # A login shell sets a PATH of its own, on which this machine's agents may be.
        self.export_at_login({"PATH": path})
        self.repo = self.scratch / "app"
        make_repo(self.repo)
        self.environment = {
            "HOME": str(self.user_home),
            "ROOST_HOME": str(self.scratch / "home"),
            "PATH": path,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/sh",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self._to_close = ExitStack()

    @property
    def home(self):
        return Home(self.environment["ROOST_HOME"])

    @property
    def client(self):
        """It starts no server: that one would get this process's environment."""
        return Client(self.home.folder, starts_server=False, local=True)

    def argv(self, *arguments):
        return [str(Path(sys.executable).with_name("roost")), *map(str, arguments)]

    def run(self, *arguments, cwd=None, env=None, stdin=None):
        done = subprocess.run(
            self.argv(*arguments),
            cwd=cwd or self.repo,
            env=self.environment | (env or {}),
            input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
            capture_output=True,
            timeout=PATIENCE,
            check=False,
        )
        stdout, stderr = (printed.decode(errors="surrogateescape") for printed in (done.stdout, done.stderr))
        assert "Traceback" not in stderr, stderr
        return Result(done.returncode, stdout, stderr, str(self.scratch))

    def ok(self, *arguments, **how):
        __tracebackhide__ = True
        result = self.run(*arguments, **how)
        assert result.status == 0, f"roost {arguments}:\n{result.transcript}"
        return result

    def json(self, *arguments, **how):
        __tracebackhide__ = True
        cut = arguments.index("--") if "--" in arguments else len(arguments)
        return json.loads(self.ok(*arguments[:cut], "--json", *arguments[cut:], **how).stdout)

    def start(self, *arguments, cwd=None, env=None, **streams):
        """Without waiting for it."""
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | streams
        process = subprocess.Popen(
            self.argv(*arguments), cwd=cwd or self.repo, env=self.environment | (env or {}), **streams
        )
        self._to_close.enter_context(process)
        self._to_close.callback(process.kill)
        return process

    def terminal(self, *arguments, cwd=None, env=None, **size):
        terminal = Terminal(
            self.argv(*arguments), env=self.environment | (env or {}), cwd=cwd or self.repo, **size
        )
        self._to_close.enter_context(terminal)
        return terminal

    def agent(self, prompt, *flags, until="waiting", **how):
        """Launch the scripted agent, and return its session once it is in that state."""
        session = self.json("agent", "scripted", prompt, "--detach", *flags, **how)
        return self.wait(session, until)

    def task(self, title="Fix it", *flags):
        """Add a task, and return its key."""
        return self.json("task", "add", title, *flags)["key"]

    def start_task(self, key, *flags, until="waiting", **how):
        """With the scripted agent, which does nothing by itself."""
        return self.wait(self.json("task", "start", key, "--with", "scripted", *flags, **how), until)

    def tools_of(self, session):
        """The MCP server that its scripted agent was given."""
        pid = self.client.session(session["id"])["processes"][-1]["pid"]
        assert pid, "Wait first for something that its journal tells."
        [bridge] = (word for word in psutil.Process(pid).cmdline() if word.startswith("--bridge="))
        return self._to_close.enter_context(Tools(json.loads(bridge.partition("=")[2]), {}, "/"))

    def outside_tools(self, *flags, cwd=None, env=None, name="an-editor"):
        tools = Tools(self.argv("mcp", *flags), self.environment | (env or {}), cwd or self.repo, name)
        return self._to_close.enter_context(tools)

    def wait(self, session, until):
        return self.client.wait(session["id"], until, timeout=PATIENCE)

    def event(self, session, holds, after=0):
        """Wait for the first event that `holds`; with no session, among all."""
        return next(filter(holds, self.client.follow_events(session and session["id"], after=after)))

    def configure(self, text):
        """Add to the settings file, which needs no server."""
        settings = Path(self.home.settings)
        settings.parent.mkdir(exist_ok=True)
        settings.write_text((settings.read_text() if settings.exists() else "") + text + "\n")

    def export_at_login(self, variables):
        """Add to the user's profile. Replacing that would undo the PATH that it pins."""
        with (self.user_home / ".profile").open("a") as profile:
            profile.writelines(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())

    def kill_server(self):
        kill_and_wait(self.client.server_status()["pid"])

    def close(self):
        self._to_close.close()
        self._end_holders()
        with suppress(Refusal):
            self.client.stop_server()
        self._end_holders()  # those that autopilot started in the seats that came free
        apart.tear_down(self.home)  # its holders' records are where only its own processes see them
        shutil.rmtree(self.home.sockets, ignore_errors=True)
        for log in (Path(self.home.log), *Path(self.home.folder).glob("records/*/holder.log")):
            text = log.read_text() if log.is_file() else ""
            assert "Traceback" not in text, f"{log}:\n{text}"

    def _end_holders(self):
        """By the pids in their own records, so it works when the server doesn't."""
        for journal in Path(self.home.folder).glob("records/*/journal"):
            started = re.search(rb'"holder_pid":(\d+)', journal.read_bytes())
            with suppress(psutil.Error):
                if started and str(journal.parent) in (holder := psutil.Process(int(started[1]))).cmdline():
                    kill_and_wait(holder.pid, signal.SIGTERM)


def kill_and_wait(pid, number=signal.SIGKILL):
    with suppress(ProcessLookupError):
        os.kill(pid, number)
    wait_until_gone(pid)


def wait_until_gone(pid):
    """An orphan that has exited may stay a zombie for good, where process 1 reaps none."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for _ in range(PATIENCE * 50):
            if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                return
            with suppress(psutil.TimeoutExpired):
                if process.ppid() == os.getpid():
                    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
                else:
                    process.wait(0.02)
                return
        raise AssertionError(f"The process {pid} is still there.")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def path_without_agents(links):
    """A PATH with the system's programs, and none that reaches this machine's own agents or desktop."""
    links.mkdir(exist_ok=True)
    tools = filter(None, map(shutil.which, ("git", "node", "tmux")))
    for program in (
        *map(Path, tools),
        *(p for folder in ("/usr/bin", "/bin") for p in Path(folder).iterdir()),
    ):
        if program.name not in _THE_MACHINES_OWN and not (links / program.name).is_symlink():
            (links / program.name).symlink_to(program)
    return str(links)
