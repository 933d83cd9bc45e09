"""Public names for entrants without an alias. They are drawn at random, and so tell nothing."""

import secrets
from collections.abc import Callable

_COLOURS = (
    "amber azure beige bronze cobalt copper coral cream crimson cyan golden indigo khaki lemon "
    "lilac lime magenta maroon mauve mint navy ochre orange plum purple russet saffron sepia "
    "silver slate tawny teal"
)
_ANIMALS = (
    "alpaca badger beaver bison condor dolphin egret falcon ferret gazelle gecko heron ibex iguana "
    "jaguar kestrel koala lemur llama lynx magpie marmot moose narwhal newt ocelot oriole osprey "
    "otter panda pelican penguin puffin quail salmon sparrow tapir tiger toucan turtle walrus "
    "wombat yak zebra"
)
_DRAWS_WITHOUT_A_NUMBER = 20


def new_pseudonym(is_taken: Callable[[str], bool]) -> str:
    draws = 0
    while True:
        name = f"{secrets.choice(_COLOURS.split())}_{secrets.choice(_ANIMALS.split())}"
        if (draws := draws + 1) > _DRAWS_WITHOUT_A_NUMBER:
            name += f"_{secrets.randbelow(100)}"
        if not is_taken(name):
            return name
