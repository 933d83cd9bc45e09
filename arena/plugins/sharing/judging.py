"""Follows a bot from the calls that the referee makes, and lists what was found."""

import ast

from arena.plugins.loading import LoadedBot
from arena.plugins.sharing import reasons
from arena.plugins.sharing.attributes import attribute
from arena.plugins.sharing.calls import call, initialise
from arena.plugins.sharing.flow import Flow
from arena.plugins.sharing.reasons import Sharing
from arena.plugins.sharing.statements import FunctionReader
from arena.plugins.sharing.syntax import OwnFiles
from arena.plugins.sharing.things import PLAIN, Arguments, Made, one
from arena.plugins.source import BotSource

_REFEREE = ast.Pass()


def find_sharing(bot: LoadedBot, source: BotSource) -> list[Sharing]:
    """Why the bot's games could affect each other, the most serious first. Empty if they cannot.

    Call it after loading and before play. It runs none of the bot's code, and never raises.
    """
    try:
        return _judge(bot, source)
    except (reasons.TooLargeError, RecursionError, MemoryError):
        reason = reasons.TOO_LARGE
    except Exception as error:
        reason = reasons.unknown(f"code that could not be followed ({type(error).__name__})")
    return [Sharing(reason.kind, source.shown, reason.what, reason.cure)]


def _judge(bot: LoadedBot, source: BotSource) -> list[Sharing]:
    flow = Flow(OwnFiles(source), bot.cls.__module__.partition(".")[0])
    while flow.pending:
        if function := flow.start():
            FunctionReader(flow, function).read()
        else:
            _play(flow, bot)
    found = set().union(*flow.found.values())
    if any(reason.kind == "random" for reason, _ in found):
        found |= flow.caches
    listed: dict[reasons.Reason, Sharing] = {}
    rank = reasons.MOST_SERIOUS_FIRST.index
    for reason, (path, line) in sorted(found, key=lambda f: (rank(f[0].kind), f[1], f[0])):
        where = flow.files.shown(path) + (f":{line}" if line else "")
        listed.setdefault(reason, Sharing(reason.kind, where, reason.what, reason.cure))
    return list(listed.values())


def _play(flow: Flow, bot: LoadedBot) -> None:
    if objection := flow.live.class_objection(bot.cls):
        flow.report(objection)
        return
    me = Made(_REFEREE, bot.cls)
    flow.store(me, "attribute", "game", flow.live.value(bot.game, "self.game"))
    flow.store(me, "attribute", "rng", one(Made("self.rng", object)))
    params = {key: flow.live.value(each, f'the param "{key}"') for key, each in bot.params.items()}
    initialise(flow, me, Arguments(_REFEREE, keywords=params))
    for name in ("act", "finish", "policy"):
        call(flow, attribute(flow, one(me), name, _REFEREE), Arguments(_REFEREE, (PLAIN,)))
