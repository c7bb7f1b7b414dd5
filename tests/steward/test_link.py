import asyncio
import fcntl
import os
import signal
import subprocess
import sys

import psutil
import pytest

from roost.model.errors import Invalid, NotFound, Unreachable
from roost.places.runtime import Runtime
from roost.places.steward_link import StewardLink
from roost.steward.commands import steward_command
from tests.steward.stewards import ODD_NAMES, Gate
from tests.support.repos import script, write


async def shell(steward, command, timeout=30, **options):
    environment = {"PATH": os.defpath}
    return await steward.run(
        ["sh", "-c", command], folder="/", environment=environment, timeout=timeout, **options
    )


async def test_a_command_gets_its_arguments_folder_and_environment_as_given(steward, tmp_path):
    argv = [
        "/bin/sh",
        "-c",
        'printf "%s|" "$PWD" "$HOME" "$A" "$@"; echo oh >&2; exit 3',
        "sh",
        *ODD_NAMES[:-1],
    ]
    done = await steward.run(argv, folder=str(tmp_path), environment={"A": "$a"}, timeout=30)
    assert done == (3, "|".join([str(tmp_path), "", "$a", *ODD_NAMES[:-1], ""]), "oh\n")


async def test_large_input_and_output_pass_whether_or_not_they_are_read(steward):
    text = "修" * 500_000
    assert await shell(steward, "cat", stdin=text) == (0, text, "")
    assert await shell(steward, "true", stdin=text) == (0, "", "")


async def test_stdin_stays_open_until_the_awaited_line(steward):
    answers_if_still_open = "read q; timeout 0.2 cat; [ $? = 124 ] && echo answer to $q; cat"
    assert await shell(steward, answers_if_still_open, stdin="it\n", until="answer") == (
        0,
        "answer to it\n",
        "",
    )


async def test_a_command_that_runs_out_of_time_is_ended(steward):
    status, pid, _ = await shell(steward, "echo $$; exec sleep 600", timeout=0.5)
    assert status is None
    assert not psutil.pid_exists(int(pid))


async def test_a_child_that_keeps_the_pipes_is_not_waited_for(steward):
    status, pid, _ = await shell(steward, "sleep 600 & echo $!", timeout=600)
    os.kill(int(pid), signal.SIGKILL)
    assert status == 0


async def test_bad_requests_are_refused_and_the_steward_goes_on(steward):
    with pytest.raises(NotFound, match="no program absent"):
        await steward.run(["absent"], folder="/", environment={}, timeout=1)
    pid = steward.pid
    with pytest.raises(NotFound, match="no longer exists"):
        await steward.run(["true"], folder="/no/such/folder", environment={}, timeout=1)
    with pytest.raises(Invalid, match="null"):
        await shell(steward, "\0")
    with pytest.raises(Invalid, match="not a full path"):
        await steward.remove_folder("no-such-relative-folder")
    assert steward.pid == pid


async def test_programs_are_found_as_a_shell_would(steward, tmp_path):
    tool = str(script(tmp_path / "bin/tool", ""))
    write(tmp_path, {"first/tool": "not executable"})

    async def which(program, path):
        return await steward.which(program, folder=str(tmp_path), environment={"PATH": path})

    assert await which("tool", f"first:{tmp_path}/bin") == tool
    assert await which("bin/tool", "") == await which(tool, "") == tool
    assert await which("sh", "bin") is None


async def test_reading_and_removing(steward, tmp_path):
    write(tmp_path, {"folder/text": b"caf\xc3\xa9 \xff", "kept/file": ""})
    os.mkfifo(tmp_path / "folder/pipe")
    (tmp_path / "folder/link").symlink_to(tmp_path / "kept")
    read = [await steward.read(f"{tmp_path}/folder/{name}") for name in ("text", "pipe", "link", "absent")]
    assert read == ["café \ufffd", None, None, None]
    for _repeat in range(2):
        await steward.remove_folder(f"{tmp_path}/folder")
    assert [path.name for path in tmp_path.rglob("*")] == ["kept", "file"]


async def test_a_slow_or_abandoned_request_holds_up_no_other(steward, tmp_path):
    gate = Gate(tmp_path)
    slow = asyncio.create_task(shell(steward, gate.command))
    await gate.reached()
    assert (
        await asyncio.gather(*(steward.is_folder(path) for path in ["/", "/absent"] * 50))
        == [True, False] * 50
    )
    slow.cancel()
    await gate.release()
    assert await shell(steward, "echo next") == (0, "next\n", "")


async def test_a_command_is_not_run_twice_when_its_steward_dies(steward, tmp_path):
    with pytest.raises(Unreachable, match="ended with status -9"):
        await shell(steward, f"echo ran >> '{tmp_path}/log'; kill -KILL $PPID")
    assert await steward.read(f"{tmp_path}/log") == "ran\n"


@pytest.mark.parametrize("argv", [["/no/such/python"], ["false"]])
async def test_a_steward_that_cannot_start_is_a_refusal(argv):
    link = StewardLink(argv)
    with pytest.raises(Unreachable, match="The steward"):
        await link.is_folder("/")
    await link.close()


async def test_it_starts_when_first_asked_and_keeps_its_runtime_in_use(tmp_path):
    runtime = Runtime(tmp_path)
    runtime.release()
    link = StewardLink(steward_command(sys.executable, str(runtime.folder)))
    assert link.pid is None
    await link.is_folder("/")
    with (runtime.folder / "in-use").open() as in_use:
        with pytest.raises(BlockingIOError):
            fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
        await link.close()
        fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_it_exits_when_its_stdin_closes(tmp_path):
    runtime = Runtime(tmp_path)
    done = subprocess.run(
        steward_command(sys.executable, str(runtime.folder)), input=b"\0\0", capture_output=True
    )
    runtime.release()
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
