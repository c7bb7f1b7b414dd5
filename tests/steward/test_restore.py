import shutil
from dataclasses import replace

import pytest

from roost.model.errors import NotFound, Refusal
from tests.steward.stewards import LIMITS, restore, snapshot
from tests.support.repos import add_submodule, commit, files_in, files_on_disk, git, make_repo, write

LARGE = b"x" * (LIMITS["size_limit"] + 1)


async def test_it_changes_files_only_and_can_be_repeated_and_undone(steward, repo):
    write(repo, {"untracked": "then", "tool": ""})
    (repo / "tool").chmod(0o755)
    target, then = await snapshot(steward, repo), files_on_disk(repo)
    commit(repo, {"README.md": "later", "untracked": None, "tool": None, "deep/er/new": "later"})
    write(repo, {"uncommitted": "later"})
    later, index, refs = files_on_disk(repo), (repo / ".git/index").read_bytes(), git(repo, "for-each-ref")

    saved, after = await restore(steward, repo, target)
    assert files_on_disk(repo) == then
    assert not (repo / "deep").exists()
    assert after.tree == target.tree
    assert ((repo / ".git/index").read_bytes(), git(repo, "for-each-ref")) == (index, refs)
    assert await steward.restore(str(repo), target.commit, saved) == after == await snapshot(steward, repo)

    await restore(steward, repo, saved)
    assert files_on_disk(repo) == later


async def test_ignored_and_large_files_are_saved_if_it_overwrites_them_and_else_left(steward, repo):
    write(repo, dict.fromkeys([".env", "build", "cache/a", "grown"], "then"))
    target = await snapshot(steward, repo)
    write(repo, {".git/info/exclude": ".env\nbuild\ncache\n*.log\n", "build": None})
    shutil.rmtree(repo / "cache")
    endangered = {
        ".env": "secret",
        "build/out/a": "built",
        "cache": "a file",
        "grown": LARGE,
        "README.md": LARGE,
    }
    write(repo, endangered | {"app.log": "bystander", "video": LARGE})
    later = files_on_disk(repo)

    saved, _ = await restore(steward, repo, target)
    assert set(files_in(repo, saved.tree)) == set(endangered)
    restored = dict.fromkeys([".env", "build", "cache/a", "grown"], b"then") | {"README.md": b"hello\n"}
    assert files_on_disk(repo) == restored | {"app.log": b"bystander", "video": LARGE}
    await restore(steward, repo, saved)
    assert files_on_disk(repo) == later


async def test_undoing_it_spares_a_file_that_it_only_stopped_ignoring(steward, repo):
    target = await snapshot(steward, repo)
    write(repo, {".gitignore": ".env\n", ".env": "secret"})
    later = files_on_disk(repo)
    saved, _ = await restore(steward, repo, target)
    assert files_on_disk(repo) == {"README.md": b"hello\n", ".env": b"secret"}
    await restore(steward, repo, saved)
    assert files_on_disk(repo) == later


async def test_what_the_checkpoint_left_out_stays_as_it_is(steward, repo):
    write(repo, {"README.md": LARGE, "data": LARGE} | {f"many/{n}": "" for n in range(5)})
    target = await snapshot(steward, repo, file_limit=3)
    write(repo, {"data": "small now", "many/0": None, "many/1": None, "many/2": None})
    later = files_on_disk(repo)
    await restore(steward, repo, target)
    assert files_on_disk(repo) == later


async def test_it_does_not_write_through_a_link(steward, repo, tmp_path):
    write(repo, {"folder/a": "then"})
    target = await snapshot(steward, repo)
    shutil.rmtree(repo / "folder")
    write(tmp_path / "outside", {"a": "precious"})
    (repo / "folder").symlink_to(tmp_path / "outside")
    await restore(steward, repo, target)
    assert (repo / "folder/a").read_text() == "then"
    assert files_on_disk(tmp_path / "outside") == {"a": b"precious"}


async def test_an_edit_made_after_the_saving_is_never_lost(steward, repo):
    target = await snapshot(steward, repo)
    write(repo, {"README.md": "saved"})
    saved = await steward.save_for_restore(str(repo), target.commit, **LIMITS)
    write(repo, {"README.md": "unsaved", "new": "unsaved"})
    with pytest.raises(Refusal, match=r"README\.md changed"):
        await steward.restore(str(repo), target.commit, saved)
    write(repo, {"README.md": "saved"})
    await steward.restore(str(repo), target.commit, saved)
    assert files_on_disk(repo) == {"README.md": b"hello\n", "new": b"unsaved"}


async def test_other_repositories_are_left_alone_and_one_in_the_way_is_refused(steward, repo, tmp_path):
    write(repo, {"spot": "a file"})
    target = await snapshot(steward, repo)
    write(repo, {"spot": None})
    add_submodule(repo, make_repo(tmp_path / "library"), "lib")
    make_repo(repo / "spot")
    later = files_on_disk(repo)
    with pytest.raises(Refusal, match="the repository spot"):
        await restore(steward, repo, target)
    assert files_on_disk(repo) == later

    (repo / "spot").rename(repo / "aside")
    await restore(steward, repo, target)
    assert set(files_on_disk(repo)) == {"README.md", "spot", "aside/README.md", "lib/README.md"}


async def test_a_sparse_checkout_stays_sparse(steward, repo):
    commit(repo, {"in/a": "a", "out/b": "b"})
    git(repo, "sparse-checkout", "set", "in")
    target, then = await snapshot(steward, repo), files_on_disk(repo)
    write(repo, {"in/a": "edited"})
    await restore(steward, repo, target)
    assert files_on_disk(repo) == then


async def test_a_commit_that_is_gone_is_refused(steward, repo):
    with pytest.raises(NotFound, match="has no checkpoint"):
        await restore(steward, repo, replace(await snapshot(steward, repo), commit="1" * 40))
