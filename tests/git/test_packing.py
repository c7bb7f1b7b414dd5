"""Packing roost's own objects in a repository of the user's, and letting go of refs."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from roost.git import packing, refs
from roost.model.errors import Refusal
from tests.support.repos import commit, files_in, git, git_dir, write

OURS = "refs/roost/checkpoints/k/"


def checkpoint(repo, number):
    blob = git(repo, "hash-object", "-w", "--stdin", stdin=f"version {number}\n".encode())
    tree = git(repo, "mktree", stdin=f"100644 blob {blob}\tfile\n".encode())
    refs.pin(
        git_dir(repo), f"{OURS}c{number}", made := git(repo, "commit-tree", "-p", "HEAD", "-m", "c", tree)
    )
    return made


def loose(repo):
    return {file.parent.name + file.name for file in repo.glob(".git/objects/??/*")}


def packs(repo):
    return list(repo.glob(".git/objects/pack/*.pack"))


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_the_users_objects_stay_as_they_are_even_those_that_nothing_reaches(tmp_path, hashes):
    git(tmp_path, "init", "--quiet", "--template=", f"--object-format={hashes}", repo := tmp_path / "repo")
    commit(repo, {"mine": "committed"})
    write(repo, {"staged": "staged"})
    git(repo, "add", "staged")
    git(repo, "hash-object", "-w", "--stdin", stdin=b"dangling")
    theirs, made = loose(repo), checkpoint(repo, 1)
    assert [packing.pack(git_dir(repo)) for _ in range(2)] == [3, 0]
    assert (loose(repo), len(packs(repo)), files_in(repo, made)) == (theirs, 1, {"file": "version 1"})
    size, is_whole = packing.space_taken(git_dir(repo), 60)
    assert (size, is_whole) == (packs(repo)[0].stat().st_size, True)
    git(repo, "fsck")


def test_its_packs_are_merged_with_all_that_they_hold_unless_an_index_names_them(repo):
    made = []
    for number in range(9):
        made.append(checkpoint(repo, number))
        packing.pack(git_dir(repo))
        refs.unpin(git_dir(repo), OURS)
    assert len(packs(repo)) == 2
    assert [files_in(repo, each)["file"] for each in made] == [f"version {n}" for n in range(9)]

    git(repo, "multi-pack-index", "write")
    for number in range(9, 16):
        checkpoint(repo, number)
        packing.pack(git_dir(repo))
    assert len(packs(repo)) == 9
    git(repo, "fsck")


def test_what_a_repository_borrows_stays_with_its_lender(repo, tmp_path):
    made, theirs = checkpoint(repo, 1), loose(repo)
    git(tmp_path, "clone", "--quiet", "--shared", repo, borrower := tmp_path / "borrower")
    refs.pin(git_dir(borrower), f"{OURS}c1", made)
    checkpoint(borrower, 2)
    assert (packing.pack(git_dir(borrower)), loose(repo)) == (3, theirs)
    git(borrower, "fsck")


def test_a_keeper_holds_what_was_released_through_a_collection(repo):
    made = {f"{OURS}c{number}": checkpoint(repo, number) for number in range(3)}
    for (ref, target), keeper in zip(made.items(), (f"{OURS}thinned", f"{OURS}thinned", None), strict=True):
        refs.release(git_dir(repo), {ref: target}, keeper)
    git(repo, "gc", "--quiet", "--prune=now")
    assert list(refs.pinned(git_dir(repo), OURS)) == [f"{OURS}thinned"]
    assert [git(repo, "cat-file", "-t", each, check=False) for each in made.values()] == ["commit"] * 2 + [""]


@pytest.mark.full
def test_nothing_is_lost_beside_the_users_own_repacking(repo):
    made = []
    with ThreadPoolExecutor(1) as user:
        for number in range(30):
            made.append(checkpoint(repo, number))
            theirs = user.submit(git, repo, "repack", "-dq", *["-A"] * (number % 10 == 9), check=False)
            with suppress(Refusal, OSError):  # the next round tries again
                packing.pack(git_dir(repo))
            theirs.result()
    assert [files_in(repo, each)["file"] for each in made] == [f"version {n}" for n in range(30)]
    git(repo, "fsck")
