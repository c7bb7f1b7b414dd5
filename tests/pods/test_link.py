"""The connection to a pod, with the real gateway behind real pipes in place of an exec."""

import asyncio
import contextlib
import io
import json
import os
import signal
import socket
import sys
import zipfile
from subprocess import PIPE

import pytest

from roost.holder import frames, multiplex
from roost.holder.commands import holder_command
from roost.holder.multiplex import Declined, Multiplexer
from roost.model.errors import NotFound, Unreachable
from roost.model.processes import Address, ProcessSpec
from roost.model.setting_types import Settings
from roost.places.holder_link import HolderLink
from roost.places.kubernetes.errands import start_holder
from roost.places.kubernetes.link import Link
from roost.places.kubernetes.shipment import Shipment, shipment
from roost.places.kubernetes.steward import PodSteward
from roost.steward.commands import steward_command


class Piped:
    last_words = ""

    def __init__(self, process):
        self._process = process

    async def send(self, data):
        self._process.stdin.write(data)
        await self._process.stdin.drain()

    async def receive(self):
        return await self._process.stdout.read(2**16)


class FarSide:
    """Like an exec, a gateway is left running when its connection is given up."""

    def __init__(self, folder):
        self.folder = str(folder)
        self.gateways, self.links, self.chosen = [], [], {}
        self.settings = Settings(self.chosen)
        self.is_cut_off = False

    def link(self, code=None):
        link = Link(self._execute, code or shipment(), sys.executable, self.folder, lambda: self.settings)
        self.links.append(link)
        return link

    @contextlib.asynccontextmanager
    async def _execute(self, argv):
        if self.is_cut_off:
            raise ConnectionRefusedError("no route")
        self.gateways.append(await asyncio.create_subprocess_exec(*argv, stdin=PIPE, stdout=PIPE))
        yield Piped(self.gateways[-1])


@pytest.fixture
async def far(tmp_path):
    side = FarSide(tmp_path)
    yield side
    for link in side.links:
        await link.close()
    for gateway in side.gateways:
        with contextlib.suppress(ProcessLookupError):
            gateway.kill()
        await gateway.communicate()


async def output_of(link, argv, stdin=b""):
    reader, writer = await link.call("run", argv)
    with contextlib.closing(writer):
        writer.write(stdin)
        writer.write_eof()
        return await reader.read()


async def test_streams_share_one_connection_and_one_that_is_not_read_holds_up_no_other(far):
    link, data = far.link(), os.urandom(3 * multiplex.WINDOW + 1)
    flood, flooded = await link.call("run", ["sh", "-c", f"yes; echo ended > {far.folder}/pipe"])
    os.mkfifo(f"{far.folder}/pipe")
    assert await flood.readline() == b"y\n"
    assert await asyncio.gather(*(output_of(link, ["cat"], data) for _ in range(3))) == [data] * 3
    assert await output_of(link, ["echo", "last words"], data) == b"last words\n"
    flooded.close()
    assert await output_of(link, ["cat", f"{far.folder}/pipe"]) == b"ended\n"
    assert len(far.gateways) == 1


async def test_a_port_is_reached_and_one_where_nothing_listens_is_declined(far):
    async def shout(reader, writer):
        writer.write((await reader.read()).upper())
        writer.close()

    link = far.link()
    async with await asyncio.start_server(shout, "127.0.0.1", 0) as server:
        reader, writer = await link.call("connect", server.sockets[0].getsockname()[1])
        writer.write(b"half closed")
        writer.write_eof()
        assert await reader.read() == b"HALF CLOSED"
        writer.close()
    with socket.socket(socket.AF_UNIX) as deaf:
        deaf.bind(path := f"{far.folder}/s")
        with pytest.raises(Declined, match="Connection refused"):
            await link.call("connect", path)


async def test_a_holder_outlives_connection_and_server_and_a_newer_server_brings_its_own_code(far):
    link, address = far.link(), Address(f"{far.folder}/record", f"{far.folder}/h/s")
    argv = holder_command(sys.executable, shipment().folder(far.folder), address, None)
    spec = ProcessSpec(("sh", "-c", 'read word; echo "$word $KEY"'), "/", {"KEY": "s3cret"}, terminal=False)
    await start_holder(link, argv, spec, far.settings)
    holder = HolderLink(lambda: far.links[-1].call("dial", address.record, address.socket))
    try:
        journal = holder.journal(0, None)
        assert (await anext(journal))[0].kind == "started"
        far.gateways[0].kill()
        await holder.send("1", "before")
        await link.close()

        with zipfile.ZipFile(packed := io.BytesIO(shipment().packed), "a") as archive:
            archive.writestr("news", "upgraded")
        newer = Shipment("newer", packed.getvalue())
        assert await output_of(far.link(newer), ["cat", f"{newer.folder(far.folder)}/news"]) == b"upgraded"
        assert await far.gateways[1].wait() == -signal.SIGKILL
        await holder.send("2", "-after\n")
        assert [entry.kind async for batch in journal for entry in batch][-1] == "exit"
        assert b"".join([piece async for piece in holder.output(follow=False)]) == b"before-after s3cret\n"
    finally:
        await holder.stop()

    other = holder_command(
        sys.executable, newer.folder(far.folder), Address(f"{far.folder}/r2", address.socket), None
    )
    with pytest.raises(NotFound, match="There is no program nonesuch"):
        await start_holder(far.links[-1], other, ProcessSpec(("nonesuch",), "/", {}), far.settings)


async def test_a_start_fails_for_a_lost_connection_only_if_the_pod_cannot_have_heard_of_it(far, tmp_path):
    link, spec = far.link(), ProcessSpec(("true",), "/", {})
    await link.reach()
    far.is_cut_off = True
    heard = tmp_path / "heard"
    argv = ["sh", "-c", f"cat >> {heard}; kill -KILL {far.gateways[0].pid}"]
    await start_holder(link, argv, spec, far.settings)
    assert json.loads(heard.read_text())["argv"] == ["true"]
    with pytest.raises(Unreachable, match="no route"):
        await start_holder(link, argv, spec, far.settings)


async def test_the_steward_comes_back_with_the_connection_and_may_send_only_so_much(far, tmp_path):
    argv = steward_command(sys.executable, shipment().folder(far.folder))
    steward = PodSteward(far.link(), argv, lambda: 2**20)
    await steward.write_new(path := str(tmp_path / "large"), b"x" * 2**21)
    far.gateways[0].kill()
    assert await steward.read_start(path, 3) == b"xxx"
    with pytest.raises(Unreachable, match="sent 2 MB at once"):
        await steward.read_start(path, 2**21)
    assert await steward.is_folder(str(tmp_path))
    await steward.close()


@pytest.mark.full
async def test_each_end_gives_up_on_a_silent_one(far):
    await output_of(far.link(), ["true"])  # so that the code is compiled
    far.chosen["timeouts.kubernetes_silence_seconds"] = 2
    link = far.link()
    reader, writer = await link.call("run", ["cat"])
    far.gateways[1].send_signal(signal.SIGSTOP)
    assert await reader.read() == b""
    writer.close()
    assert await output_of(link, ["echo", "again"]) == b"again\n"
    await link.close()
    assert await far.gateways[2].wait() == 0
    with pytest.raises(Unreachable, match="has been closed"):
        await link.call("run", ["true"])


def frame(kind, data=b""):
    return frames.pack(kind, (1).to_bytes(4) + data)


@pytest.mark.parametrize(
    ("said", "why"),
    [
        (frame(multiplex.CALL, json.dumps(["run", ["true"]]).encode()), "it called out of turn"),
        (frame(multiplex.DATA, bytes(2**16)) * 9, "it overran its window"),
        (frame(multiplex.ROOM, b"\1"), "it overran its window"),
        (b"Welcome to the pod", "is too long"),
    ],
    ids=["a call", "too much", "room for too much", "no frame"],
)
async def test_a_pod_that_breaks_the_rules_is_hung_up_on(said, why):
    sent = asyncio.Queue()

    async def receive():
        while (await sent.get())[0] != multiplex.CALL:
            pass
        return said

    near = Multiplexer(sent.put)
    running = asyncio.create_task(near.run(receive, 60))
    with pytest.raises(ConnectionError):
        await near.call(["connect", "anything"])
    assert why in await running
