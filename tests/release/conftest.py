import shutil

import pytest
from release.record_stores import WORKSPACE


@pytest.fixture
def released(space):
    """A workspace as the release left it: bots, tournament files and their stores."""
    shutil.copytree(WORKSPACE, space.root, dirs_exist_ok=True)
    return space
