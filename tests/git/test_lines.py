import pytest

from roost.git import diffs
from roost.model.lines import follow, hunks_of
from tests.support.repos import git, git_dir


@pytest.mark.parametrize(
    ("old", "lines", "new", "expected"),
    [
        ("abcd", (2, 3), "xyabcd", (4, 5)),
        ("abcd", (2, 3), "axbcyd", (3, 4)),
        ("abcd", (2, 3), "bc", (1, 2)),
        ("abcd", (2, 3), "abxcd", (2, 4)),
        ("abcd", (2, 3), "abxd", None),
        ("abcd", (4, 4), "abc", None),
        ("abcdef", (1, 2), "cdefab", (5, 6)),
        ("a}b}", (2, 2), "axb}", None),
        ("ab", (3, 3), "abc", None),
    ],
)
def test_lines_are_followed_unless_they_changed(repo, old, lines, new, expected):
    """Each letter is a line."""
    git(repo, "config", "diff.interHunkContext", "9")
    blobs = (
        git(repo, "hash-object", "-w", "--stdin", stdin="\n".join([*text, ""]).encode())
        for text in (old, new)
    )
    hunks = hunks_of(diffs.patch_of_blobs(git_dir(repo), *blobs))
    assert follow(lines, list(old), list(new), hunks) == expected
