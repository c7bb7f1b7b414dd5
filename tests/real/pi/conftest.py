import pytest

from tests.support.models.server import ScriptedModel
from tests.support.real_pi import RealPi


@pytest.fixture
def pi(roost):
    with ScriptedModel(RealPi.api) as model:
        yield RealPi(roost.environment, model)
