import pytest

from tests.real.sessions import Sessions
from tests.support.models.server import ScriptedModel
from tests.support.real_agents import RealClaude, RealCodex


def _signed_in(kind, roost):
    with ScriptedModel(kind.api) as model:
        agent = kind(roost.environment, model)
        agent.trust(roost.repo)
        yield agent


@pytest.fixture
def claude(roost):
    yield from _signed_in(RealClaude, roost)


@pytest.fixture
def codex(roost):
    yield from _signed_in(RealCodex, roost)


@pytest.fixture(params=["claude", "codex"])
def agent(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def sessions(roost):
    return Sessions(roost)
