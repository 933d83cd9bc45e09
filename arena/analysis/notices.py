"""What a reader of the standings must know, so as not to make more of them than they say."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from arena.analysis.totals import Totals
from arena.store.description import Description
from arena.text import counted, some_of
from arena.tournament.openings import are_random
from arena.tournament.repeats import DEALS_TO_BE_SURE

_MOST_NAMED = 6
_OF_COPIES = "These bots seem to be copies of each other"


def notices_of(about: Description, totals: Totals, tables: int) -> list[str]:
    notices = [*_on_repeats(about, totals, tables), *_on_caps(totals), *_on_copies(about, totals)]
    # Only a finished run has had its chance to bring all the bots together.
    met = [(totals.names[a], totals.names[b]) for a, b in zip(totals.first, totals.second)]
    if about.finished and len(groups := _groups(totals.names, met)) > 1 and met:
        cure = about.format_class.cure_for_separate_groups
        notices.append(
            f"The bots fall into {len(groups)} groups that never met, so their ranks say nothing "
            f"across groups: {_listed(groups)}. {cure}"
        )
    return notices


def fit_for_the_public(notices: Iterable[str]) -> list[str]:
    """A word on copies would read as an accusation."""
    return [text for text in notices if not text.startswith(_OF_COPIES)]


def _on_repeats(about: Description, totals: Totals, tables: int) -> Iterator[str]:
    def at(labels: list[str]) -> str:
        return f"At {len(labels):,} of {tables:,} tables" if tables > 1 else "At the one table"

    def named(labels: list[str]) -> str:
        quoted = some_of([f'"{label}"' for label in labels], _MOST_NAMED)
        return f"The table{'s are' if len(labels) > 1 else ' is'} {quoted}."

    openings = about.openings
    sure = DEALS_TO_BE_SURE if about.game_has_chance or are_random(openings) else 0
    if repeating := [label for label, deals in totals.repeating.items() if deals >= sure]:
        if openings is None:
            cure = 'To vary them, add "openings: 4" to the tournament.'
        elif openings.file:
            cure = "To vary them, add lines to the file of openings."
        else:
            cure = 'To vary them, raise "openings".'
        rest = ", so the other tables weigh more" * (len(repeating) < tables)
        yield (
            f"{at(repeating)} the deals repeat the same games. A repeated deal counts only "
            f"once in the ratings and intervals{rest}. {cure} {named(repeating)}"
        )
    if totals.suspected:
        yield (
            f"{at(totals.suspected)} every deal has the same outcomes. If the games repeat, the "
            "ratings and intervals claim too much, but Arena 1.0 stored no digests to tell by. "
            f"Run it with --fresh to find out. {named(totals.suspected)}"
        )
    if totals.little_varied and are_random(openings) and not about.game_has_chance:
        yield (
            f"{at(totals.little_varied)} the openings led to only a few different games, so the "
            f'ratings hold for those alone. Raise "openings". {named(totals.little_varied)}'
        )


def _on_caps(totals: Totals) -> Iterator[str]:
    for reason, games in sorted(totals.reasons.items()):
        if reason.startswith("max_"):
            cap = "the move cap, max_moves" if reason == "max_moves" else f"the cap {reason}"
            yield f"{games:,} of {counted(totals.reasons.total(), 'game')} were cut off by {cap}."


def _on_copies(about: Description, totals: Totals) -> Iterator[str]:
    playing = set(totals.names)
    alike = [pair for names in about.same_code for pair in pairwise(sorted(playing & {*names}))]
    groups = _groups(totals.names, [*alike, *totals.same_play.pairs()])
    if copies := [group for group in groups if len(group) > 1]:
        yield (
            f"{_OF_COPIES}: {_listed(copies)}. Copies can tilt a "
            "ranking, since a bot that does well against one is rewarded for each."
        )


def _groups(names: Sequence[str], links: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The names, in the groups that the links join."""
    group_of = {name: [name] for name in names}
    for first, second in links:
        smaller, larger = sorted((group_of[first], group_of[second]), key=len)
        if smaller is not larger:
            larger += smaller
            group_of.update(dict.fromkeys(smaller, larger))
    return sorted({id(group): sorted(group) for group in group_of.values()}.values())


def _listed(groups: list[list[str]]) -> str:
    return some_of([f"[{some_of(group, 2 * _MOST_NAMED)}]" for group in groups], 2 * _MOST_NAMED)
