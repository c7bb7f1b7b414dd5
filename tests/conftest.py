import signal
import socket
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")
# Hypothesis times each example, and would fail a test whenever the machine is busy.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")

from tests.support.cli import Cli, path_without_agents  # noqa: E402 - after the line above
from tests.support.cluster import Cluster  # noqa: E402
from tests.support.containers import Podman  # noqa: E402
from tests.support.gitea import Gitea  # noqa: E402
from tests.support.holders import Holders  # noqa: E402
from tests.support.remote import Laptop, git_remote  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow scenarios")
    parser.addoption("--image", help="also run the tests of containers; scripts/test-container passes it")
    parser.addoption("--cluster", action="store_true", help="also those of pods; see scripts/test-kubernetes")


def pytest_configure(config):
    # A shell has its background jobs ignore Ctrl+C, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Every new home tries roost's usual port, so one test's server could take it while another's restarts.
    usual_port = socket.socket()
    config.add_cleanup(usual_port.close)
    with suppress(OSError):  # it is taken already
        usual_port.bind(("127.0.0.1", 7878))


def pytest_collection_modifyitems(config, items):
    for marker, option in (("full", "--full"), ("container", "--image"), ("cluster", "--cluster")):
        if not config.getoption(option):
            config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(marker)])
            items[:] = [item for item in items if not item.get_closest_marker(marker)]


@pytest.fixture(scope="session")
def system_path(tmp_path_factory):
    return path_without_agents(tmp_path_factory.mktemp("programs"))


@pytest.fixture
def roost(tmp_path, system_path):
    cli = Cli(tmp_path / "scratch", system_path)
    yield cli
    cli.close()


@pytest.fixture(scope="session")
def gitea():
    server = Gitea()
    yield server
    server.close()


@pytest.fixture
def holders(tmp_path):
    started = Holders(tmp_path)
    yield started
    started.close()


@pytest.fixture(scope="session")
def scratch_namespace():
    made = Cluster()
    yield made
    made.close()


@pytest.fixture
def cluster(scratch_namespace):
    yield scratch_namespace
    scratch_namespace.clear()


@pytest.fixture(scope="session")
def podman(request, tmp_path_factory):
    engine = Podman(request.config.getoption("--image"), tmp_path_factory.mktemp("podman"))
    yield engine
    engine.close()


@pytest.fixture
def git_url(roost):
    """Of a remote on loopback that has the history of `roost.repo`."""
    with git_remote(roost.scratch / "remote", roost.repo) as url:
        yield url


@pytest.fixture
def laptop(tmp_path, system_path, git_url):
    """Another machine's user, who has not logged in yet."""
    cli = Laptop(tmp_path / "laptop", system_path, git_url)
    yield cli
    cli.close()
