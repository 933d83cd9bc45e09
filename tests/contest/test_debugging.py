import csv
import io
import os

BY_A_SET = """
order = list({f"card {card}" for card in view.hand})
if os.environ.get("PAUSE") and view.round == 1:
    breakpoint()
if view.round == 9:
    raise ValueError(order)
return int(order[0].split()[1])
"""


def test_debug_repeats_a_bot_that_iterates_over_a_set(space):
    space.bot("mine", BY_A_SET, "import os")
    space.cli("run", space.tournament(bots=["mine", "lowest"], games=1, workers=1))
    (fault, *_) = csv.DictReader(io.StringIO(space.csvs()[3].decode()))
    order = fault["detail"].partition("ValueError: ")[2]
    keys = {"env": os.environ | {"PYTHONHASHSEED": "7", "PAUSE": "1"}, "input": "p 6 * 7\nc\n"}
    done = space.cli("replay", "cup", fault["game_id"], "--debug=mine", code=1, **keys)
    assert order in done.stderr and "now plays" not in done.stdout
    assert "(Pdb) 42" in done.stdout


def test_check_debug_orders_a_set_as_the_sandbox_does(space):
    space.bot("mine", "raise ValueError(list(set('abcdefghijklmnop')))")
    keys = {"code": 1, "env": os.environ | {"PYTHONHASHSEED": "7"}}
    sandboxed = space.cli("check", "mine", "--game", "war", **keys).stdout
    debugged = space.cli("check", "mine", "--game", "war", "--debug", **keys).stderr
    assert debugged.splitlines()[-1] in sandboxed
