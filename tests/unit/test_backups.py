"""What can happen to a home while it is packed, and to a backup before it is restored."""

import io
import json
import os
import subprocess
import tarfile

import pytest

from roost.home import Home
from roost.model.errors import Invalid
from roost.workbench.backups.packing import Packer
from roost.workbench.backups.restoring import restore_backup
from tests.support.repos import make_repo


@pytest.mark.parametrize("moment", ["refs", "objects", "objects/pack", ".idx"])
def test_a_repository_is_whole_though_git_repacks_it_meanwhile(tmp_path, moment):
    def git(*arguments, repository=tmp_path / "app"):
        identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.net"]
        return subprocess.check_output(["git", "-C", repository, *identity, *arguments])

    make_repo(tmp_path / "app")
    git("gc", "-q")
    git("commit", "-q", "--allow-empty", "-m", "Loose")
    moments = [moment]

    class Interrupted(tarfile.TarFile):
        def addfile(self, entry, *content):
            super().addfile(entry, *content)
            if moments and entry.name.endswith(moments[0]) and "/logs/" not in entry.name:
                moments.clear()
                git("gc", "-q", "--prune=now")

    with Interrupted.open(tmp_path / "packed.tar", "w") as tar:
        Packer(tar, ()).add(str(tmp_path / "app"), "copy")
    subprocess.run(["tar", "-xf", "packed.tar"], cwd=tmp_path, check=True)

    assert not moments
    assert git("log", "-p", repository=tmp_path / "copy") == git("log", "-p")


def test_links_stay_links_and_only_gits_locks_are_left_out(tmp_path):
    make_repo(app := tmp_path / "app")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "private").touch()
    (app / "link").symlink_to(tmp_path / "outside")
    (app / "yarn.lock").touch()
    (app / ".git" / "index.lock").touch()
    os.mkfifo(app / "pipe")

    with tarfile.open(tmp_path / "packed.tar", "w") as tar:
        Packer(tar, ()).add(str(app), "app")
        members = {member.name: member for member in tar.getmembers()}

    assert members["app/link"].issym()
    assert "app/yarn.lock" in members
    assert not {"app/link/private", "app/.git/index.lock", "app/pipe"} & set(members)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("home/link/file", "leads out"), ("../../outside/file", "leads out"), ("home/file", "ends before")],
)
def test_a_faulty_backup_leaves_nothing_anywhere(tmp_path, name, cause):
    home, outside, backup = Home(str(tmp_path / "home")), tmp_path / "outside", io.BytesIO()
    outside.mkdir()
    manifest = {"format": 1, "version": "1", "home": home.folder, "repositories": {}}
    with tarfile.open(fileobj=backup, mode="w:gz") as tar:
        packer = Packer(tar, ())
        packer.add_bytes(json.dumps(manifest).encode(), "manifest.json")
        link = tarfile.TarInfo("home/link")
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        tar.addfile(link)
        packer.add_bytes(b"content", name)

    with pytest.raises(Invalid, match=cause):
        restore_backup(home, io.BytesIO(backup.getvalue()))

    assert (os.listdir(outside), os.listdir(home.folder)) == ([], ["server.lock"])
