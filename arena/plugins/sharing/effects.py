"""What each kind of allowed function does to its arguments, and what its result may hold.

Each function here is an effect that allowlist.py names. `run` calls a value that the bot passed.
"""

import sys
from collections.abc import Callable

from arena.games.interface import Game
from arena.plugins.sharing import allowlist, contents
from arena.plugins.sharing.contents import change, elements, items, within
from arena.plugins.sharing.flow import Flow
from arena.plugins.sharing.peeking import (
    is_array,
)
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Arguments,
    Library,
    Made,
    Plain,
    Shared,
    Value,
    one,
    union,
)

Run = Callable[[Flow, Value, Arguments], Value]
RULES = Shared("a game or solution from arena", Game, ())


class Effects:
    """One call to an allowed function. Each public method is an effect."""

    def __init__(self, flow: Flow, name: str, call: Arguments, run: Run) -> None:
        self._flow, self._name, self._call, self._run = flow, name, call, run
        self._first, self._site = call.at(0), (call.site, name)
        self._positional = union(call.args) | call.rest

    def _new(self, cls: type, held: Value = NOTHING) -> Value:
        return one(self._flow.make(self._site, cls, held))

    def _rows(self, *columns: Value) -> Value:
        row = Made((self._site, "row"), tuple)
        for at, column in enumerate(columns):
            self._flow.store(row, "item", at, column)
        return self._new(list, one(row))

    def _dict(self, keys: Value, values: Value) -> Value:
        made = self._new(dict, values)
        contents.add_keys(self._flow, made, keys)
        return made

    def _pairs(self, sources: Value) -> tuple[Value, Value]:
        """The keys and values that `dict(sources)` would have."""
        flow = self._flow
        mappings = frozenset(filter(contents.is_mapping, sources))
        pairs = elements(flow, sources - mappings)
        keys = elements(flow, mappings) | elements(flow, pairs, 0)
        values = items(flow, mappings) | elements(flow, pairs, 1) | PLAIN
        # A Counter takes the elements themselves as keys.
        return keys | frozenset(t for t in pairs if contents.is_instance(flow, t)), values

    def _callback(self, function: Value, *args: Value, rest: Value = NOTHING) -> Value:
        data = frozenset(
            thing
            for thing in function
            if isinstance(thing, Plain | Made | Shared)
            and getattr(thing, "cls", None) is not type
            and not contents.is_instance(self._flow, thing)
        )
        return self._run(self._flow, function - data, Arguments(self._call.site, args, rest=rest))

    # These leave their arguments as they are.

    def plain(self) -> Value:
        return PLAIN

    def fresh(self) -> Value:
        return self._new(object)

    def rules(self) -> Value:
        return one(RULES)

    def last(self) -> Value:
        return self._call.all(1)

    def hold(self) -> Value:
        made = self._flow.make(self._site, object, self._positional)
        for name, value in self._call.keywords.items():
            self._flow.store(made, "attribute", name, value)
        return one(made)

    def collect(self) -> Value:
        return self._new(list, elements(self._flow, self._call.all()))

    def freeze(self) -> Value:
        return self._new(tuple, elements(self._flow, self._first))

    def flatten(self) -> Value:
        return self._new(list, elements(self._flow, elements(self._flow, self._first)))

    def values(self) -> Value:
        return self._new(list, items(self._flow, self._first))

    def items(self) -> Value:
        return self._rows(elements(self._flow, self._first), items(self._flow, self._first) | PLAIN)

    def enumerate(self) -> Value:
        return self._rows(PLAIN, elements(self._flow, self._call.all()))

    def zip(self) -> Value:
        if self._call.rest or self._call.keywords.keys() - {"strict"}:
            return self.group()
        return self._rows(*[elements(self._flow, each) for each in self._call.args])

    def group(self) -> Value:
        held = elements(self._flow, self._call.all()) | self._call.keywords.get(
            "fillvalue", NOTHING
        )
        return self._new(list, one(self._flow.make((self._site, "row"), tuple, held)))

    def pick(self) -> Value:
        among = self._positional if len(self._call.args) != 1 or self._call.rest else NOTHING
        default = self._call.keywords.get("default", NOTHING)
        if self._name == "builtins.next":
            among = self._call.at(1)
        elif len(self._call.args) > 1:
            return among
        return elements(self._flow, self._first) | among | default

    def choice(self) -> Value:
        return items(self._flow, self._first or self._call.all()) | PLAIN

    def sample(self) -> Value:
        return self._new(list, self.choice())

    def lookup(self) -> Value:
        read = items if self._name == "get" else contents.look_up
        return read(self._flow, self._first, self._key()) | self._call.all(2)

    def getitem(self) -> Value:
        """Also stands for an `itemgetter`, which gives a tuple if it has several keys."""
        found = contents.look_up(self._flow, self._first, None)
        return found | self._new(tuple, found)

    def _key(self) -> str | None:
        """The literal key in `table.get("key")`."""
        match getattr(self._call.site, "args", ()), getattr(self._call.site, "func", None):
            case [first, *_], function if getattr(function, "attr", "") == self._name:
                key = getattr(first, "value", None)
                return key if type(key) is str else None
        return None

    def total(self) -> Value:
        terms = elements(self._flow, self._first)
        return contents.combine(self._flow, terms, self._call.all(1), self._site) | self._call.all(
            1
        )

    def combine(self) -> Value:
        return contents.combine(self._flow, self._first, self._call.all(1), self._site)

    def copy(self) -> Value:
        return contents.copy(self._flow, self._first, self._site)

    def deepcopy(self) -> Value:
        copies = contents.deep_copy(self._flow, self._first, self._site)
        return copies if self._name == "copy.deepcopy" else self._new(object, copies)

    def replace(self) -> Value:
        copies = self.copy()
        for made in copies:
            if isinstance(made, Made):
                self._flow.store(made, "attribute", None, self._call.all(1))
                self._flow.store(made, "item", None, self._call.all(1))
        return copies

    def mapping(self) -> Value:
        made = self._dict(*self._pairs(self._positional))
        for name, value in self._call.keywords.items():
            change(self._flow, made, value, name)
        change(self._flow, made, self._call.rest)
        return made

    def fromkeys(self) -> Value:
        return self._dict(elements(self._flow, self._first), self._call.all(1))

    def defaultdict(self) -> Value:
        keys, values = self._pairs(self._call.at(1))
        named = union(self._call.keywords.values())
        return self._dict(keys, values | named | self._callback(self._first))

    def array(self) -> Value:
        """A numpy function that gives new numbers."""
        flow, call = self._flow, self._call
        name = self._name.rpartition(".")[2]
        out_at = getattr(getattr(sys.modules.get("numpy"), name, None), "nin", None)
        out_at = out_at or allowlist.OUT_AT.get(name, len(call.args))
        outs = union(call.args[out_at:]) | call.keywords.get("out", NOTHING)
        outs |= self._first if "overwrite_input" in call.keywords else NOTHING
        if "copy" in call.keywords:
            outs |= self._first if name == "nan_to_num" else NOTHING
        change(flow, within(flow, outs))
        inner = within(flow, call.all())
        objects = [t for t in inner if contents.is_instance(flow, t) or contents.is_mapping(t)]
        result = self._new(object, frozenset(objects)) | outs
        return result | self.view() if "copy" in call.keywords else result

    def view(self) -> Value:
        """A numpy function whose result may be part of its argument."""
        change(self._flow, self._call.keywords.get("out", NOTHING))
        arrays = self._call.all()
        shared = [t for t in arrays if isinstance(t, Shared) and (is_array(t.cls) or not t.objects)]
        own = frozenset(t for t in arrays if isinstance(t, Made) and t.cls is object)
        return self._new(object) | own | union(map(self._flow.live.part, shared))

    # These call a function that they are given.

    def map(self) -> Value:
        columns = [elements(self._flow, each) for each in self._call.args[1:]]
        rest = elements(self._flow, self._call.rest)
        return self._new(list, self._callback(self._first, *columns, rest=rest))

    def filter(self) -> Value:
        held = elements(self._flow, self._positional)
        results = self._callback(self._first, rest=held)
        return self._new(list, held | results if self._name == "builtins.iter" else held)

    def fold(self) -> Value:
        """Anything that it holds or computes may be passed to the function again, or returned."""
        flow, everything = self._flow, self._call.all()
        held = elements(flow, everything) | self._call.at(2) | flow.read(self._site, "results")
        held |= self._call.keywords.get("initial", NOTHING)
        if self._name == "itertools.starmap":
            held |= elements(flow, held)
        flow.add(self._callback(everything, held, rest=held), self._site, "results")
        return held if self._name == "functools.reduce" else self._new(object, held)

    def wrap(self) -> Value:
        """A wrapper made in play belongs to one game, so it is as good as the function itself."""
        return (self._first - PLAIN) or one(Library("functools.cache"))

    # These change their first argument.

    def take(self) -> Value:
        target = self._first or self._call.all()
        change(self._flow, target)
        return items(self._flow, target)

    def pop(self) -> Value:
        taken = self.take() | self._call.all(2)
        return taken if self._name == "pop" else elements(self._flow, self.items())

    def put(self) -> Value:
        keyed = self._name in ("setdefault", "__setitem__")
        contents.add_keys(self._flow, self._first, self._call.at(1) if keyed else NOTHING)
        key = self._key() if keyed else None
        change(self._flow, self._first, self._call.all(2 if keyed else 1), key)
        return items(self._flow, self._first, key)

    def extend(self) -> Value:
        sources = union(self._call.args[1:]) | self._call.rest
        named = union(self._call.keywords.values()) | self._call.rest
        for target in map(one, self._first):
            if any(map(contents.is_mapping, target)):
                keys, values = self._pairs(sources)
                contents.add_keys(self._flow, target, keys)
                change(self._flow, target, values | named)
            else:
                held = elements(self._flow, sources) | items(self._flow, sources)
                change(self._flow, target, held | named)
        return NOTHING

    def run_keywords(self) -> None:
        """Call `key=`, and the hooks that json takes, with whatever they may be given."""
        for name, value in self._call.keywords.items():
            if name == "key":
                held = elements(self._flow, self._positional)
                several = len(self._call.args) > 1 and self._name.startswith("builtins.")
                self._callback(value, self._positional if several else held | self._call.at(1))
            elif self._name.startswith("json."):
                self._callback(value, within(self._flow, self._positional) | self.fresh())
        if self._call.rest and self._name in ("builtins.sorted", "builtins.max", "builtins.min"):
            self._callback(self._call.rest, elements(self._flow, self._positional))
