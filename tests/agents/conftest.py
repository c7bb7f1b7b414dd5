import pytest

from roost.agents.claude.harness import ClaudeCode
from roost.agents.codex.harness import Codex
from tests.agents import screens
from tests.agents.stand_ins import Journal


@pytest.fixture
def claude():
    return Journal(ClaudeCode())


@pytest.fixture
def codex():
    return Journal(Codex())


@pytest.fixture(params=["claude", "codex"])
def name(request):
    return request.param


@pytest.fixture
def journal(request, name):
    return request.getfixturevalue(name)


@pytest.fixture
def show(journal, name):
    return lambda what: journal.screen(getattr(screens, f"{name}_{what}".upper()))
