"""What `check` and `submit` share: choosing the trial's terms, and printing how it went."""

from dataclasses import replace

from arena.cli.options import chosen_game, key_values
from arena.cli.terminal import say
from arena.contest.checking import check_lines, settings_of
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.games.sides import role_names
from arena.plugins.finding import BotFinder, folded
from arena.plugins.source import Entry
from arena.tournament.reading import read_tournament
from arena.tournament.roles import in_role
from arena.values import TypedValues
from arena.workers.checking import CheckResult, CheckSettings


def terms(
    file: str,
    game: str | None,
    tournament: str | None,
    settings: list[str] | None,
    role: str | None,
    params: list[str] | None = None,
) -> tuple[BotFinder, Entry, CheckSettings]:
    if tournament and (game or settings):
        raise ArenaError("--tournament names the game and its options. Leave out --game and --set.")
    entered: tuple[Entry, ...] = ()
    if tournament:
        t = read_tournament(tournament, CURRENT_FOLDER, bots_optional=True)
        chosen, entered = settings_of(t), t.bots
    elif game:
        rules = chosen_game(game, settings)
        chosen = CheckSettings(rules, rules._usual_seats)
    else:
        raise ArenaError(f"say which game {file} plays: add --game GAME or --tournament FILE.")
    finder = BotFinder(chosen.game.name, CURRENT_FOLDER)
    entry = finder.find_handed_in(file)
    own = next((e for e in entered if folded(e.name) == folded(entry.name)), entry)
    if role := role or own.role:
        entry = in_role(entry, role, chosen.game, chosen.seats, entered)
    given = TypedValues(own.params, key_values(params, "--param"))
    return finder, replace(entry, params=given), chosen


def show_check(entry: Entry, result: CheckResult, chosen: CheckSettings) -> None:
    say("\n".join(check_lines(entry, result, chosen)))
    roles = dict.fromkeys(role_names(chosen.game, chosen.seats))
    if result.faults and roles and not entry.role:
        say(f"It was tried in every seat. If it plays one role, add --role: {', '.join(roles)}.")
