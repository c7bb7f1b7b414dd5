"""The journal and the output."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from roost.holder import frames, protocol
from roost.holder.protocol import HolderLost
from roost.model.errors import Invalid, Refusal
from tests.support.cli import wait_until_gone


def test_hooks_are_journalled_in_order_and_keys_are_not(holders):
    held = holders.new()
    hook = shlex.join(held.hook)
    script = f"stty -echo; echo ready; read secret; for n in 1 2 3; do printf $n | {hook}; done"
    held.start(holders.spec("sh", "-c", script))
    terminal = held.attach()
    terminal.expect("ready")
    terminal.type("hunter2\r")
    assert [entry.data["payload"] for entry in held.entries() if entry.kind == "hook"] == ["1", "2", "3"]
    assert all(b"hunter2" not in f.read_bytes() for f in Path(held.address.record).rglob("*") if f.is_file())


def test_a_hook_that_waits_is_kept_until_it_is_answered(holders):
    held = holders.run("cat")
    with subprocess.Popen([*held.hook, "--wait"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.stdin.write(b"may I?")
        hook.stdin.close()
        asked = held.entry("hook")
        held.ask(held.link.answer(asked.number, "yes"))
        held.ask(held.link.answer(asked.number, "yes"))
        assert hook.stdout.read() == b"yes"
    held.ask(held.link.stop())
    assert [entry.data for entry in held.entries() if entry.kind == "answered"] == [{"request": asked.number}]


def test_a_hook_without_its_holder_is_silent(holders):
    done = subprocess.run(holders.new().hook, input=b"{}", capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_repeated_send_is_typed_once(holders):
    held = holders.run("head -n 2", terminal=False)
    for key, text in [("a", "one\n"), ("a", "one\n"), ("b", "two\n")]:
        held.ask(held.link.send(key, text))
    assert held.output() == b"one\ntwo\n"
    wait_until_gone(held.started["holder_pid"])
    held.ask(held.link.send("b", "two\n"))
    with pytest.raises(Refusal, match="has ended"):
        held.ask(held.link.send("c", "three\n"))


def test_a_follower_learns_that_it_has_caught_up(holders):
    held = holders.run("cat")

    async def batches():
        following = held.link.journal(0, None)
        return [[entry.kind for entry in await anext(following)] for _ in range(2)]

    assert held.ask(batches()) == [["started"], []]


def test_a_torn_or_damaged_entry_is_not_read(holders):
    held = holders.run("echo hi")
    held.entries()
    wait_until_gone(held.started["holder_pid"])
    journal = Path(held.address.record, "journal")
    whole = journal.read_bytes()
    for damaged in (whole[:-5], whole.replace(b'"code":0', b'"code":1')):
        journal.write_bytes(damaged)
        with pytest.raises(HolderLost):
            held.entries()


def test_old_output_is_dropped_and_the_gap_is_named(holders):
    held = holders.run("seq 500000", terminal=False, output_limit=2**20)
    held.entry("exit")
    notice, _, kept = held.output().partition(b"\r\n")
    whole = b"".join(b"%d\n" % number for number in range(1, 500001))
    missing = int(
        re.fullmatch(rb"\[roost: ([\d,]+) bytes of output were not kept\]", notice)[1].replace(b",", b"")
    )
    assert whole[missing:] == kept
    assert 2**19 < len(kept) < 1.25 * 2**20


def test_on_a_full_disk_the_process_goes_on_and_nothing_of_the_journal_is_lost(holders, tmp_path):
    held = holders.new()
    (disk := Path(held.address.record)).mkdir()
    mount = ("unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=128k small "$0" && exec "$@"', str(disk))
    script = f"cd {disk}; cat /dev/zero >fill; seq 9000 | {shlex.join(held.hook)}; seq 9000; read _; rm fill"
    assert held.start(holders.spec("sh", "-c", script), prefix=mount).returncode == 0
    assert held.entry("hook").data["payload"].endswith("9000\n")
    held.shows("9000")
    holder = held.entry("started").data["holder_pid"]

    async def free_room_and_follow():
        following = held.link.journal(0, None)
        await anext(following)
        await held.link.send("1", "\r")
        return [entry async for batch in following for entry in batch][-1]

    assert held.ask(free_room_and_follow()).data["code"] == 0
    wait_until_gone(holder)  # which it does only once the journal is on the disk


@pytest.mark.parametrize(
    "opening",
    [
        protocol.opening("dance"),
        protocol.opening("attach"),
        protocol.opening("attach", columns=0, rows=0),
        frames.pack(frames.OPEN, b"[not json"),
        b"O\xff\xff\xff\xff",
    ],
)
def test_a_bad_request_is_refused_and_harms_nothing(holders, opening):
    held = holders.run("echo ready; cat")
    held.shows("ready")
    decoder, received = frames.Decoder(), []
    with held.dial() as connection:
        connection.sendall(opening)
        while len(received) < 2:
            received += decoder.feed(connection.recv(4096))
    with pytest.raises(Invalid):
        protocol.raise_if_refused(*received[1])
    assert held.ask(held.link.screen()) == "ready"


def test_a_screen_that_never_settles_is_journalled_twice(holders):
    held = holders.run("n=0; while :; do n=$((n+1)); printf '\\r%s' $n; sleep 0.05; done", screen_settle=600)
    first = held.entry("screen")
    assert held.entry("screen", lambda data: data != first.data).number == first.number + 1
