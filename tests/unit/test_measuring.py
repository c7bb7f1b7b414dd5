"""Adding up sizes."""

import os

from roost.workbench.disk.measuring import measure
from tests.support.repos import write

MIB = 2**20


def test_a_link_is_not_followed_and_a_file_with_two_names_counts_once(tmp_path):
    write(tmp_path, {"a/deep/file": os.urandom(MIB), "elsewhere/file": os.urandom(MIB)})
    os.link(tmp_path / "a/deep/file", tmp_path / "a/again")
    (tmp_path / "a/link").symlink_to(tmp_path / "elsewhere")
    found, missing = measure([[f"{tmp_path}/a"], [f"{tmp_path}/missing"]], 60).values()
    assert (found.bytes // MIB, found.is_whole, missing.bytes, missing.is_whole) == (1, True, 0, True)


def test_with_no_time_left_a_large_folder_is_counted_in_part(tmp_path):
    write(tmp_path, {f"large/{number}": "x" for number in range(500)})
    [part], [whole] = (measure([[f"{tmp_path}/large"]], seconds).values() for seconds in (0, 60))
    assert (part.is_whole, whole.is_whole) == (False, True)
    assert 0 < part.bytes < whole.bytes
