"""Engines that the tests can't have: scripts print what they would. Real Podman is in test_containers."""

import csv
import json
import os
import shlex
import sys

import pytest

from roost.home import Home
from roost.model.errors import Refusal
from roost.model.setting_types import Settings
from roost.places.sandbox.container import Container
from roost.places.sandbox.engine import Engine
from roost.places.sandbox.fence import HOME, Mount
from roost.places.sandbox.fences import Fences
from roost.places.sandbox.image import Image
from roost.places.sandbox.premises import Premises
from tests.support.repos import script

NO_DAEMON = "Cannot connect to the Docker daemon. Is the docker daemon running?"
IMAGE = Image("app", {"PATH": "/usr/bin"}, "/usr/bin/python3")


def says(value):
    return f"echo {shlex.quote(json.dumps(value))}"


@pytest.fixture
def premises(tmp_path):
    return Premises(str(tmp_path / "home/sandboxes/a"), str(tmp_path / "home/sandboxes/a/work/w"))


@pytest.fixture
def refusal(tmp_path, premises):
    async def of_a_launch(image="app", programs="bin", timeout=60):
        premises.note(image=image)
        fences = Fences(Home(str(tmp_path / "home")), premises, lambda: Settings({}))
        with pytest.raises(Refusal) as caught:
            await fences.require_working(
                premises.mounts(scratch=False), {"PATH": str(tmp_path / programs)}, timeout
            )
        return caught.value.message

    return of_a_launch


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"echo '{NO_DAEMON}' >&2; exit 1", "docker does not answer: Cannot connect"),
        (says({"ServerErrors": [NO_DAEMON]}), "docker does not answer: Cannot connect"),
        ("echo Hello", "is neither Podman nor Docker"),
        (
            f"[ $1 = image ] && {says([{}])} && exit\n"
            + says({"SecurityOptions": ["name=rootless"], "OperatingSystem": "Debian"}),
            "only a container's root could write your files",
        ),
    ],
)
async def test_an_engine_that_will_not_do_is_refused(tmp_path, refusal, body, expected):
    script(tmp_path / "bin/docker", body)
    assert expected in await refusal()


async def test_an_engine_that_hangs_is_given_up_on(tmp_path, refusal):
    script(tmp_path / "bin/podman", "exec /bin/sleep 60")
    assert await refusal(timeout=0.05) == "podman does not answer: nothing within 0.05 s."


async def test_a_program_in_a_worktree_is_not_taken_for_the_engine(tmp_path, refusal):
    script(tmp_path / (programs := "home/sandboxes/a/work/w/bin") / "podman", "true")
    assert "there is no program podman or docker" in await refusal(programs=programs)


async def test_macos_needs_an_image(refusal, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "the project has no image" in await refusal(image="")


def test_docker_gets_the_users_ids_and_whole_paths(tmp_path, premises, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 501)
    monkeypatch.setattr(os, "getgid", lambda: 20)
    odd = str(tmp_path / 'a,readonly=false "b":c')
    container = Container(Engine("docker", {}), IMAGE, premises.folder, 1)
    words = container.around(["true"], [*premises.mounts(scratch=False), Mount(odd, odd)]).argv
    assert {"--user=501:20", "--userns=host", "--cap-drop=ALL"} <= set(words)
    mounts = csv.reader(word.removeprefix("--mount=") for word in words if word.startswith("--mount="))
    assert ["type=bind", f"source={odd}", f"target={odd}", "readonly"] in mounts


def test_no_mount_point_is_made_through_a_link(tmp_path, premises):
    mounts = [*premises.mounts(scratch=False), Mount(str(tmp_path), f"{HOME}/link/point")]
    (outside := tmp_path / "outside").mkdir()
    os.symlink(outside, f"{premises.folder}/home/link")
    with pytest.raises(Refusal, match="home/link/point"):
        Container(Engine("podman", {}, is_podman=True), IMAGE, premises.folder, 1).around(["true"], mounts)
    assert not any(outside.iterdir())
