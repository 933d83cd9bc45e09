import pytest
from contests import PigContest


@pytest.fixture
def cup(space):
    return PigContest(space, deadline=None, format="ladder", budget=60, games=None)
