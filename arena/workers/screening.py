"""What a worker finds out about a bot before the run."""

from collections.abc import Callable

from arena.games.interface import Game
from arena.players.player import Player, PlayerLost
from arena.referee.referee import FINISH_LOSSES
from arena.referee.trial import Trial
from arena.tournament.openings import Openings
from arena.workers.jobs import Screen, Screening

TRIAL_GAMES = FINISH_LOSSES


def screen(
    game: Game, player_of: Callable[[int], Player], job: Screen, openings: Openings | None
) -> Screening:
    """The trial goes on only while the bot times out, or hangs in `finish`, in every game."""
    player = player_of(0)
    try:
        player.load()
        way = player.interleaving()
    except PlayerLost as lost:
        return Screening(load_error=lost.fault.detail)
    trial, timeouts = Trial(game, player_of, job.seats, way, openings), []
    games = TRIAL_GAMES if player.has_limits and job.with_trial else 0
    for count, played in enumerate(trial.games(range(games)), 1):
        timeouts += [f.detail for f in played.faults.values() if f.kind == "timeout"][:1]
        if len(timeouts) < count and trial.finish_losses.total() < count:
            break
    timeout = timeouts[0] if len(timeouts) == TRIAL_GAMES else None
    return Screening(
        None, way, timeout, trial.finish_losses.total() >= TRIAL_GAMES, player.declared
    )
