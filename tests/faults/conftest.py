import os
from unittest import mock

import pytest

from tests.faults.stage import Stage


@pytest.fixture
def stage(roost, tmp_path):
    """On the ordinary disk. Its client passes the scratch user's environment, and not this process's."""
    staged = Stage(roost, tmp_path)
    with mock.patch.dict(os.environ, roost.environment, clear=True):
        staged.set_up()
        yield staged
    staged.cut_the_power()
