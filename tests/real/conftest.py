from contextlib import ExitStack

import pytest

from tests.real.sessions import Sessions
from tests.support.models.server import ScriptedModel
from tests.support.real_agents import RealClaude, RealCodex
from tests.support.real_opencode import OpencodeApi, RealOpencode
from tests.support.real_pi import RealPi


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
def install(roost):
    """Sets up any of the four by name, each with a model of its own. opencode's name ends in its major."""
    with ExitStack() as models:

        def install(name):
            if name.startswith("opencode"):
                model = models.enter_context(ScriptedModel(OpencodeApi(major := int(name[-1]))))
                return RealOpencode(roost.environment, model, major)
            kind = {"claude": RealClaude, "codex": RealCodex, "pi": RealPi}[name]
            agent = kind(roost.environment, models.enter_context(ScriptedModel(kind.api)))
            agent.trust(roost.repo)
            return agent

        yield install


@pytest.fixture
def sessions(roost):
    return Sessions(roost)
