"""Short forms of bots' names, for where a line has no room, that still tell the bots apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable

LONGEST = 20
_HEAD = 9


def short_names(names: Iterable[str]) -> dict[str, str]:
    alike: dict[str, list[str]] = defaultdict(list)
    for name in names:
        tail = LONGEST - _HEAD - 1
        alike[name if len(name) <= LONGEST else f"{name[:_HEAD]}…{name[-tail:]}"].append(name)
    short = {
        name: form if len(group) == 1 else _around_the_difference(name, group)
        for form, group in alike.items()
        for name in group
    }
    uses = Counter(short.values())
    return {name: form if uses[form] == 1 else name for name, form in short.items()}


def _around_the_difference(name: str, group: list[str]) -> str:
    first_difference = next((i for i, at in enumerate(zip(*group)) if len(set(at)) > 1), len(name))
    return f"{name[:7]}…{name[max(first_difference - 1, 0) :][:5]}…{name[-6:]}"
