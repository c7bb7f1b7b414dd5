import os

import pytest

from tests.steward.stewards import link_to_steward, plan_for
from tests.support.repos import NO_CONFIG, make_repo


@pytest.fixture(autouse=True)
def no_git_config(monkeypatch):
    for name, value in NO_CONFIG.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
async def start_steward():
    """Takes the start of a command line to run it under."""
    links = []

    def start(*wrapper):
        links.append(link_to_steward(*wrapper))
        return links[-1]

    yield start
    for link in links:
        await link.close()


@pytest.fixture
def steward(start_steward):
    return start_steward()


@pytest.fixture
def unprivileged_steward(start_steward):
    """File permissions hold for it even where the tests run as root."""
    return start_steward(*(["unshare", "--user"] if os.getuid() == 0 else []))


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "the user's $repo")


@pytest.fixture
def plan(repo, tmp_path):
    return plan_for(repo, tmp_path / 'a "home"' / "fix")


@pytest.fixture
async def worktree(steward, plan):
    await steward.create(plan, os.environ)
    return plan.path
