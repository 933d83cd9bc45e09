"""Looking into classes and objects without running a bot's code.

`isinstance` and `getattr` could call a property or a `__getattr__`, so these read `__dict__`.
"""

import sys
from collections.abc import Mapping
from types import MemberDescriptorType
from typing import Any

from arena.games.blame import MODULE_PREFIX

MISSING: Any = object()
REAL_NAMES = {"io.open": "builtins.open", "posixpath": "os.path", "posix": "os"}


def mro(cls: type) -> tuple[type, ...]:
    bases: tuple[type, ...] = vars(type)["__mro__"].__get__(cls)
    return bases


def class_dict(cls: type) -> Mapping[str, Any]:
    members: Mapping[str, Any] = vars(type)["__dict__"].__get__(cls)
    return members


def class_name(cls: type) -> str:
    return str(vars(type)["__name__"].__get__(cls))


def class_attribute(cls: type, name: str) -> Any:
    return next((class_dict(base)[name] for base in mro(cls) if name in class_dict(base)), MISSING)


def own_attributes(obj: object) -> dict[str, Any]:
    """What an object holds in its `__dict__` and its `__slots__`."""
    try:
        held = dict(object.__getattribute__(obj, "__dict__"))
    except AttributeError:
        held = {}
    for base in mro(type(obj)):
        for name, slot in class_dict(base).items() if "__slots__" in class_dict(base) else ():
            if type(slot) is MemberDescriptorType:
                try:
                    held[name] = slot.__get__(obj)
                except AttributeError:
                    continue
    return held


def is_namespace(cls: type) -> bool:
    return library_name(cls) in ("types.SimpleNamespace", "argparse.Namespace")


def is_array(cls: type) -> bool:
    return cls is getattr(sys.modules.get("numpy"), "ndarray", None)


def library_name(cls: type) -> str:
    return dotted_name(str(vars(type)["__module__"].__get__(cls)), class_name(cls))


def dotted_name(module: str, name: str) -> str:
    """The name that a bot would write: `heapq.heappop` for `_heapq.heappop`."""
    top, *inner = module.lstrip("_").split(".")
    top = "game" if f"_{top}".startswith(MODULE_PREFIX) else top
    public = [part for part in inner[:1] if part in ("abc", "linalg", "random") and top != "arena"]
    dotted = ".".join([REAL_NAMES.get(top, top), *public, name])
    return REAL_NAMES.get(dotted, dotted)
