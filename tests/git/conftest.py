import pytest

from tests.support.repos import NO_CONFIG, make_repo


@pytest.fixture(autouse=True)
def no_git_config(monkeypatch):
    for name, value in NO_CONFIG.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "repo")
