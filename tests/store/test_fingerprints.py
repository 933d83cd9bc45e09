"""A setting that a later release adds leaves stored games as they are, until it is used."""

from dataclasses import dataclass, replace

from arena.games.pig import Pig
from arena.plugins.limits import Limits
from arena.store.fingerprints import settings_fingerprint

KEYS = {"game": "pig", "bots": ["uniform", "timid"]}


def test_a_new_limit_counts_only_when_it_is_not_the_default(space):
    @dataclass(frozen=True)
    class Later(Limits):
        disk_mb: int = 5

    t = space.read(**KEYS)
    before = settings_fingerprint(t, 1)
    assert settings_fingerprint(replace(t, limits=Later()), 1) == before
    assert settings_fingerprint(replace(t, limits=Later(disk_mb=6)), 1) != before


def test_a_new_option_counts_only_when_it_is_not_the_default(space, monkeypatch):
    before = settings_fingerprint(space.read(**KEYS), 1)
    released = Pig.__init__
    monkeypatch.setattr(Pig, "__init__", lambda self, goal=100, dice=1: released(self, goal))
    assert settings_fingerprint(space.read(**KEYS), 1) == before
    with_dice = KEYS | {"game": {"name": "pig", "dice": 2}}
    assert settings_fingerprint(space.read(**with_dice), 1) != before
