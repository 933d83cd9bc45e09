"""Values that must wait until a class is whole.

A class is unpickled empty, and then given its methods together with the globals that they use. A
set of its own instances among those would be hashed before the class had its `__hash__`.
"""

from collections import deque
from collections.abc import Collection
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any

_COLLECTIONS = (list, tuple, set, frozenset, deque)
_LEAVES = (type, FunctionType, ModuleType, int, float, str, bytes)


def holds_an_instance(value: object, classes: Collection[type]) -> bool:
    """Whether it is an instance of one of the classes or of a subclass, or has one inside."""
    seen, pending = set(), [value] if classes else []
    while pending:
        item: Any = pending.pop()
        if any(base in classes for base in type(item).__mro__):
            return True
        if id(item) in seen or isinstance(item, _LEAVES):
            continue
        seen.add(id(item))
        if isinstance(item, dict | MappingProxyType):
            pending += [*item.keys(), *item.values()]
        elif isinstance(item, _COLLECTIONS):
            pending += item
        elif isinstance(held := getattr(item, "__dict__", None), dict):
            pending.append(held)
    return False
