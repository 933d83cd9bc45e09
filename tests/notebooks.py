"""Code run as a notebook's cell is, without a kernel."""

import linecache
import textwrap
from itertools import count

from workspaces import ROOT

DILEMMA = {"name": str(ROOT / "tournaments/games/prisoners_dilemma.yaml"), "rounds": 10}

_numbers = count(1)


def cell(text, namespace=None):
    """Returns the notebook's globals."""
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    name, text = f"<cell-{next(_numbers)}>", textwrap.dedent(text)
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    exec(compile(text, name, "exec"), namespace)
    return namespace
