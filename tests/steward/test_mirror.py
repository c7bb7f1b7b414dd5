"""The server's copy of a workspace's files."""

import asyncio
import os

from roost.steward import parts
from roost.workbench.incarnations.mirror import Listed, Mirror, acceptable
from tests.support.repos import write

ROOM = 2**30


class Counting:
    """The steward's own functions, and how many bytes they were asked for."""

    asked = 0

    async def list_files(self, *arguments):
        return parts.list_files(*arguments)

    async def read_part(self, path, offset, size):
        self.asked += size
        return parts.read_part(path, offset, size)

    async def write_part(self, *arguments):
        parts.write_part(*arguments)


def pull(top, copy, room=ROOM):
    asyncio.run(Mirror(copy).pull(steward := Counting(), str(top), ["talks"], room))
    return steward.asked


def contents(folder):
    return {str(each.relative_to(folder)): each.read_text() for each in folder.rglob("*") if each.is_file()}


def test_only_what_has_changed_travels(tmp_path):
    home, copy, long = tmp_path / "home", tmp_path / "copy", "a line\n" * 400_000
    write(home, {"talks/a/long": long, "talks/short": "one", "talks/empty": "", "talks/old/x": "x"})
    pull(home, copy)
    assert pull(home, copy) == 0

    write(home, {"talks/a/long": f"{long}more\n", "talks/short": "another"})
    (home / "talks/old/x").unlink()
    (home / "talks/old").rmdir()
    write(home, {"talks/old": "a file now"})
    assert pull(home, copy) < 5000
    assert contents(copy) == contents(home)

    asyncio.run(Mirror(copy).push(Counting(), str(next_home := tmp_path / "next")))
    assert contents(next_home) == contents(home)
    assert pull(next_home, copy) == 0


def test_no_link_leads_it_to_a_login(tmp_path):
    home, other = tmp_path / "home", tmp_path / "other"
    write(home, {"talks/one": "1", "login/key": "secret"})
    (home / "talks/file").symlink_to(home / "login/key")
    (home / "talks/folder").symlink_to(home / "login")
    os.mkfifo(home / "talks/pipe")
    other.mkdir()
    (other / "talks").symlink_to(home / "login")
    pull(home, tmp_path / "copy")
    assert contents(tmp_path / "copy") == {"talks/one": "1"}
    assert pull(other, tmp_path / "nothing") == 0


def test_what_outgrows_its_room_is_dropped(tmp_path):
    home, copy = tmp_path / "home", tmp_path / "copy"
    write(home, {"talks/grows": "x", "talks/small": "y"})
    pull(home, copy, 50_000)
    write(home, {"talks/grows": "x" * 50_000})
    pull(home, copy, 50_000)
    assert contents(copy) == {"talks/small": "y"}


def test_a_listing_cannot_lead_out_of_the_folder():
    paths = (
        "../x",
        "/talks/x",
        "talks/../../x",
        "talks//x",
        "talks/\0",
        "talks/\udcff",
        "talksy/x",
        ".draft",
    )
    paths += ("talks/" + "x" * 300, "talks/" * 20 + "x", "talks/ok/below", "talks/ok", "talks")
    odd = [["talks/a", -1, 0], ["talks/b", 1, 2**80], ["talks/c", "1", 0], None, ["talks/d"]]
    listing = [["talks/ok", 1, 2], *([path, 1, 1] for path in paths), *odd]
    assert acceptable(listing, ["talks"], ROOM) == [Listed("talks/ok", 1, 2)]
