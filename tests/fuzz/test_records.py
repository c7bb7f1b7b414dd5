"""A holder's journal, its output and its frames, after a power cut, a bad disk or a hostile neighbour."""

import json
import shutil
import socket
import zlib
from itertools import takewhile

from hypothesis import given
from hypothesis import strategies as st

from roost.holder import archive, frames, protocol
from roost.holder.journal import entry_frames, read_entries
from roost.holder.output import OutputLog
from roost.holder.record import Record
from roost.holder.replay import output_frames, terminal_frames
from roost.holder.shedding import drop_old_screens
from roost.model.errors import Unauthorized
from roost.model.journal import entry_in
from roost.workbench.processes.witness import Witness
from tests.fuzz.effort import fuzzed, promptly
from tests.fuzz.mutations import damaged, warped

ENTRIES = [
    {"number": number, "at": 1700000000.5 + number, "kind": kind, "data": data}
    for number, (kind, data) in enumerate(
        [
            ("started", {"pid": 10, "holder_pid": 9}),
            ("hook", {"payload": '{"said": "0badf00d {\\"number\\":7}"}', "waits": True}),
            ("answered", {"request": 2}),
            ("sent", {"id": "message-1", "text": "Go on"}),
            ("call", {"payload": '{"name": "get_task", "arguments": {}}', "waits": True}),
            ("abandoned", {"request": 5}),
            ("screen", {"text": "Done", "title": ""}),
            ("exit", {"code": 0, "signal": None, "stopped": False}),
        ],
        1,
    )
]
OPENINGS = [
    {"role": "journal", "after": 2},
    {"role": "attach", "columns": 80, "rows": 24, "preface": "Hello", "adapts": True},
    {"role": "pass_through", "columns": 80, "rows": 24},
    {"role": "output", "follow": False},
    {"role": "screen", "styled": True},
    {"role": "answer", "request": 2, "text": "yes"},
    {"role": "send_if", "id": "message-1", "text": "Go on", "after": 1, "when": "Done"},
    {"role": "banner", "text": "Hello"},
]


def line_of(entry):
    body = json.dumps(entry, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


JOURNAL = b"".join(map(line_of, ENTRIES))


def followed(journal, after=0):
    batches = entry_frames(lambda size, position: journal[position : position + size], after)
    return [body for _, body in frames.Decoder().feed(b"".join(takewhile(bool, batches)))]


def replies_of(record, request):
    ours, theirs = socket.socketpair()
    with ours, ours.makefile("rb") as incoming:
        ours.sendall(request)
        ours.shutdown(socket.SHUT_WR)
        archive.serve(record, theirs)
        return frames.Decoder().feed(incoming.read())


@fuzzed
@given(journal=damaged(JOURNAL), after=st.integers(0, 3))
def test_every_whole_entry_of_a_damaged_journal_is_read_and_no_other(tmp_path, journal, after):
    whole = [entry for entry in ENTRIES if line_of(entry) in journal]
    (path := tmp_path / "journal").write_bytes(journal)
    with promptly():
        assert {json.dumps(entry) for entry in read_entries(str(path))} == set(map(json.dumps, whole))
        numbers = {entry_in(body).number for body in followed(journal, after)}
    assert numbers == {entry["number"] for entry in whole if entry["number"] > after}


def test_old_screens_are_dropped_by_their_numbers_in_a_damaged_journal(tmp_path):
    screen = ENTRIES[6] | {"number": 1}
    (tmp_path / "journal").write_bytes(b"junk\n" + b"".join(map(line_of, [screen, *ENTRIES[1:]])))
    drop_old_screens(record := Record(str(tmp_path)))
    assert list(read_entries(record.journal)) == [screen | {"kind": "dropped", "data": {}}, *ENTRIES[1:]]


@fuzzed
@given(data=st.data(), index=st.integers(0, len(ENTRIES) - 2))
def test_a_forged_entry_is_skipped_or_fit_to_use(data, index):
    forged = line_of(data.draw(warped(ENTRIES[index])))
    lines = [*map(line_of, ENTRIES[:index]), forged, *map(line_of, ENTRIES[index + 1 :])]
    entries = list(filter(None, map(entry_in, followed(b"".join(lines)))))
    assert {each.number for each in entries} >= {each["number"] for each in ENTRIES} - {index + 1}
    witness = Witness(None)
    assert all(witness.grounds(entry, []).evidence for entry in entries)


@fuzzed
@given(data=st.data())
def test_a_damaged_segment_of_output_costs_no_other(tmp_path, data):
    shutil.rmtree(folder := tmp_path / "output", ignore_errors=True)
    folder.mkdir()
    log, pieces = OutputLog(str(folder), 2**10), [b"\x1b[1mline %02d\x1b[m\r\n" % n for n in range(12)]
    for piece in pieces:
        log.append(frames.STDOUT, piece)
    *others, hit = data.draw(st.permutations(sorted(folder.iterdir())))
    hit.write_bytes(data.draw(damaged(hit.read_bytes())))
    kept = [piece for piece in pieces if any(piece in each.read_bytes() for each in others)]
    assert kept
    with promptly():
        shown = b"".join(
            payload for _, payload in frames.Decoder().feed(b"".join(output_frames(str(folder))))
        )
        assert list(terminal_frames(str(folder)))
    assert all(piece in shown for piece in kept)


@fuzzed
@given(st.lists(st.tuples(st.integers(0, 255), st.binary(max_size=20))), st.lists(st.integers(0, 99)))
def test_frames_are_the_same_wherever_their_stream_is_cut(sent, cuts):
    stream, decoder, cuts = b"".join(frames.pack(*frame) for frame in sent), frames.Decoder(20), sorted(cuts)
    chunks = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert [frame for chunk in chunks for frame in decoder.feed(chunk)] == sent


def requests():
    def packed(opening):
        return protocol.pack_json(frames.OPEN, opening)

    opening = st.sampled_from(OPENINGS)
    return opening.flatmap(warped).map(packed) | opening.map(packed).flatmap(damaged)


@fuzzed
@given(request=requests())
def test_a_record_answers_or_refuses_any_request(tmp_path, request):
    (record := Record(str(tmp_path))).lay_out()
    (tmp_path / "journal").write_bytes(JOURNAL)
    with promptly():
        assert replies_of(record, request)[-1][0] in (frames.DONE, frames.EXIT, frames.REFUSED)


@fuzzed
@given(requests())
def test_a_relay_lets_only_a_terminal_through(request):
    try:
        is_let_through = protocol.is_terminal_opening(request)
    except Unauthorized:
        return
    assert not is_let_through or protocol.role_of(request) in ("attach", "pass_through", "leash")


def test_a_live_holder_outlasts_any_request(holders):
    """Its fixture also requires that it has logged no fault."""
    held = holders.run("echo ready; exec sleep 1000")
    held.shows("ready")
    resize = protocol.opening("attach", columns=80, rows=24)

    @fuzzed
    @given(
        requests()
        | warped({"columns": 80, "rows": 24}).map(
            lambda size: resize + protocol.pack_json(frames.RESIZE, size)
        )
    )
    def ask(request):
        with held.dial() as connection:
            connection.sendall(request)
            assert connection.recv(frames.HEADER_SIZE)[0] == frames.HELLO
            held.ask(held.link.screen())  # by now it has read the request

    ask()
    assert "ready" in held.ask(held.link.screen())
