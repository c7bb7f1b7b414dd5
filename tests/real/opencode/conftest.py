import pytest

from tests.support.models.server import ScriptedModel
from tests.support.real_opencode import OpencodeApi, RealOpencode


@pytest.fixture(params=[1, 2], ids=["version-1", "version-2"])
def major(request):
    return request.param


@pytest.fixture
def opencode(roost, major):
    with ScriptedModel(OpencodeApi(major)) as model:
        yield RealOpencode(roost.environment, model, major)
