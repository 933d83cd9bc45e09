"""Additions to the public surface pass, and a removal or a change fails. See record_surface.py."""

import pytest
from release.record_surface import SECTIONS, available, breaks, recorded


@pytest.mark.parametrize("section", SECTIONS)
def test_all_that_the_release_offered_is_still_there(space, section):
    if not available(section):
        pytest.skip("its extra is not installed")
    broken = breaks(recorded(section), SECTIONS[section]())
    assert not broken, "\n".join(broken)


RELEASED = {
    "f": "def (a, b=1, *, c=None, d=2)",
    "t columns": ["x", "y"],
    "line": {"view": {"hand": [2, 3]}},
    "arena go": "command",
    "arena go --far is required": True,
}


@pytest.mark.parametrize(
    "change",
    [
        {"g": "attribute"},
        {"f": "def (a, b=1, e=0, *, d=2, z=3, c=None, **keywords)"},
        {"f": "def (a=None, b=1, c=None, *, d=2)"},
        {"t columns": ["x", "y", "z"]},
        {"line": {"view": {"hand": [2, 3], "more": 1}, "time_left_ms": 5}},
        {"arena stop": "command", "arena stop argument 1 is required": True},
    ],
    ids=str,
)
def test_an_addition_breaks_nothing(change):
    assert not breaks(RELEASED, RELEASED | change)


@pytest.mark.parametrize(
    "change",
    [
        {"f": "attribute"},
        {"f": "def (z, b=1, *, c=None, d=2)"},
        {"f": "def (a, e=0, b=1, *, c=None, d=2)"},
        {"f": "def (a, *, b=1, c=None, d=2)"},
        {"f": "def (a, /, b=1, *, c=None, d=2)"},
        {"f": "def (a, b=2, *, c=None, d=2)"},
        {"f": "def (a, b=1, *, c, d=2)"},
        {"f": "def (a, b=1, *, c=None)"},
        {"f": "def (a, b=1, *, c=None, d=2, e)"},
        {"t columns": ["x", "z", "y"]},
        {"line": {"view": {}}},
        {"line": {"view": {"hand": [2, 3, 4]}}},
        {"arena go --fast is required": True},
    ],
    ids=str,
)
def test_a_change_is_a_break(change):
    assert len(breaks(RELEASED, RELEASED | change)) == 1
