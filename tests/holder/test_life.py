"""Starting, ending, and being lost."""

import json
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from roost.cli.terminal.link import hold_leash
from roost.holder import descendants
from roost.holder.protocol import HolderLost, NeverStarted
from roost.model.activity import Ending
from roost.model.processes import Revival
from tests.support.cli import is_gone, kill_and_wait, wait_until_gone

ESCAPES = """
import os, signal, time
if not os.fork():
    os.setsid()
    if not os.fork():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        print("escaped", os.getpid(), "!")
        signal.pause()
    os._exit(0)
input()
"""


@pytest.mark.parametrize(
    ("script", "ending"),
    [
        ("exit 0", Ending("exited", 0)),
        ("exit 7", Ending("exited", 7)),
        ("kill -KILL $$", Ending("killed", None, 9)),
        ("kill -TERM $$", Ending("killed", None, 15)),
    ],
)
def test_the_exit_is_the_last_entry(holders, script, ending):
    held = holders.run(script)
    entries = held.entries()
    assert [entry.number for entry in entries] == list(range(1, len(entries) + 1))
    assert entries[-1].ending() == ending
    wait_until_gone(held.started["holder_pid"])
    assert held.entries() == entries


def test_racing_and_repeated_starts_run_it_once(holders, tmp_path):
    held, spec = holders.new(), holders.spec("sh", "-c", "echo ran >> runs")
    with ThreadPoolExecutor(5) as pool:
        assert {done.returncode for done in pool.map(held.start, [spec] * 5)} == {0}
    held.entry("exit")
    assert held.start(spec).returncode == 0
    assert (tmp_path / "runs").read_text() == "ran\n"


@pytest.mark.parametrize(
    ("argv", "fields", "message"),
    [
        (["no-such-program"], {}, "There is no program no-such-program."),
        (["/etc/passwd"], {}, "Can't run /etc/passwd: Permission denied."),
        (["echo", "x" * 3_000_000], {}, "Can't run echo: Argument list too long."),
        (["echo", "a\0b"], {}, "Can't run echo: Invalid argument."),
        (["true"], {"folder": "/no/such"}, "Can't use /no/such: No such file or directory."),
    ],
)
def test_what_cannot_start_says_why(holders, argv, fields, message):
    held = holders.new()
    refused = held.start(holders.spec(*argv, **fields))
    assert (refused.returncode, json.loads(refused.stdout)["message"]) == (1, message)
    assert held.entries()[-1].ending() == Ending("failed")


def test_without_a_record_it_never_started(holders):
    with pytest.raises(NeverStarted):
        holders.new().entries()


def test_the_process_has_only_its_own_environment_descriptors_and_signals(holders):
    held = holders.run(
        "env | sort; ls /proc/$$/fd; exec grep -E 'Sig(Ign|Blk)' /proc/self/status", terminal=False
    )
    assert held.output().decode().split() == [
        *("LANG=C.UTF-8", "PATH=/usr/bin:/bin", f"PWD={holders.folder}", "TERM=xterm-256color"),
        *("0", "1", "2", "SigBlk:", "0" * 16, "SigIgn:", "0" * 16),
    ]


@pytest.mark.parametrize("how", ["stop", "exit"])
def test_a_descendant_that_left_its_session_ends_too(holders, how):
    held = holders.python(ESCAPES, stop_grace=0.2)
    escaped = int(held.shows("!").split()[1])
    held.ask(held.link.stop() if how == "stop" else held.link.send("1", "\r"))
    assert held.entry("exit").ending().how == {"stop": "stopped", "exit": "exited"}[how]
    assert is_gone(escaped)


def test_stop_asks_politely_first(holders, tmp_path):
    held = holders.run("trap 'echo tidy > tidied; exit 3' TERM; echo ready; read line")
    held.shows("ready")
    held.ask(held.link.stop())
    assert (tmp_path / "tidied").exists()
    assert held.entry("exit").ending() == Ending("stopped", 3)


def test_stop_spares_a_server_that_the_process_started(holders):
    held = holders.run("setsid sh -c 'echo server $$ !; sleep 600; :' roost-server & read line")
    server = int(held.shows("!").split()[1])
    try:
        held.ask(held.link.stop())
        assert not is_gone(server)
    finally:
        os.killpg(server, signal.SIGKILL)


def test_ps_lists_what_proc_lists(holders):
    held = holders.run("echo ready; read line # last", program=("sh", "-c"))
    held.shows("ready")
    wanted = held.started["pid"], held.started["holder_pid"]
    assert wanted in [listed[:2] for listed in descendants._from_ps()]
    assert wanted in [listed[:2] for listed in descendants._from_proc()]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_holder_or_a_shutdown_leaves_it_lost_and_gone(holders, number):
    held = holders.run("trap '' HUP; echo ready; exec sleep 600", terminal=False)
    held.shows("ready")
    kill_and_wait(held.started["holder_pid"], number)
    wait_until_gone(held.started["pid"])
    with pytest.raises(HolderLost):
        held.entries()
    assert held.output() == b"ready\n"


def test_a_shutdown_that_reaches_the_process_first_leaves_it_lost(holders):
    held = holders.run("echo ready; exec cat")
    held.shows("ready")
    kill_and_wait(held.started["pid"], signal.SIGTERM)
    kill_and_wait(held.started["holder_pid"], signal.SIGTERM)
    with pytest.raises(HolderLost):
        held.entries()


def test_a_leash_that_is_dropped_or_never_taken_stops_it(holders):
    dropped, never_taken = (
        holders.run("cat", leashed=True),
        holders.run("cat", leashed=True, client_wait=0.05),
    )
    with hold_leash(dropped.dial):
        assert never_taken.entry("exit").ending().how == "stopped"
        assert not is_gone(dropped.started["pid"])
    assert dropped.entry("exit").ending().how == "stopped"


def test_it_binds_its_socket_again_after_a_cleaner(holders):
    held = holders.run("echo ready; cat")
    held.shows("ready")
    shutil.rmtree(Path(held.address.socket).parent)
    assert held.ask(held.link.screen()) == "ready"


def test_it_stops_when_its_record_is_deleted(holders):
    held = holders.run("echo ready; cat")
    held.shows("ready")
    started = held.started
    shutil.rmtree(held.address.record)
    wait_until_gone(started["holder_pid"])
    assert is_gone(started["pid"])


@pytest.mark.parametrize("takes_leave", [False, True])
def test_only_a_server_that_died_is_revived(holders, tmp_path, takes_leave):
    os.mkfifo(fifo := tmp_path / "revived")
    revived = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    held = holders.run("cat")
    program = f"import os; os.write(os.open({str(fifo)!r}, os.O_WRONLY), os.environ['WHO'].encode())"

    async def follow_then_go():
        following = held.link.journal(0, Revival((sys.executable, "-c", program), {"WHO": "server"}, 0.01))
        await anext(following)
        if takes_leave:
            await held.link.take_leave()
        await following.aclose()

    held.ask(follow_then_go())
    if takes_leave:
        held.ask(held.link.stop())
        wait_until_gone(held.started["holder_pid"])  # it would stay to revive one
        assert os.read(revived, 100) == b""
    else:
        with fifo.open() as pipe:
            assert pipe.read() == "server"
    os.close(revived)
