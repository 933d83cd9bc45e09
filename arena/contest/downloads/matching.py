"""Which student of the roster each sender of a download is. Where that is not sure, it says so."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from arena.contest.downloads.senders import Attempt, Sender
from arena.contest.record import Entrant
from arena.contest.roster import Key, key, letters_of, name_forms
from arena.text import clip

_SITES_OWN = ("canvas", "participant", "github")
"""The kinds of key that a site gives, one to each person."""


@dataclass
class Matches:
    """Entrants go by their numbers."""

    attempts: dict[int, list[Attempt]] = field(default_factory=lambda: defaultdict(list))
    doubts: dict[int, str] = field(default_factory=dict)
    strangers: list[str] = field(default_factory=list)
    owners: dict[tuple[str, str], set[int]] = field(default_factory=lambda: defaultdict(set))
    """By a site and a sender's id there."""
    teams: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """By what was handed in, as `Sender.shown`."""

    def give(self, number: int, sender: Sender) -> None:
        self.teams[sender.shown].add(number)
        for attempt in sender.attempts:
            self.attempts[number].append(replace(attempt, sender=sender.id, shown=sender.shown))
            self.owners[attempt.site, sender.id].add(number)


class Matcher:
    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._by_key: dict[Key, set[int]] = defaultdict(set)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._entrants = {entrant.number: entrant for entrant in entrants}
        for entrant in entrants:
            mailbox = key("mailbox", entrant.email.partition("@")[0])
            for each in {*entrant.keys, mailbox, key("alias", entrant.bot)}:
                if each[1]:
                    self._by_key[each].add(entrant.number)
            for form in name_forms(entrant.name):
                self._by_name[form].add(entrant.number)
        self.names_known = {value for _, value in self._by_key}

    def _keyed(self, sender: Sender) -> set[int]:
        """A key that the site gave is surer than the others, and a mailbox is the least sure."""
        for is_wanted in (_SITES_OWN.__contains__, "mailbox".__ne__, bool):
            keys = [each for each in sender.keys if is_wanted(each[0]) and each[0] != "group"]
            if found := {number for each in keys for number in self._by_key.get(each, ())}:
                return found
        return set()

    def _named(self, sender: Sender) -> set[int]:
        if named := self._by_name.get(letters_of(sender.name)):
            return named
        words, found = sender.words, set()
        for start, stop in combinations(range(len(words) + 1), 2):
            if stop - start > 1:
                found |= self._by_name.get(letters_of("".join(words[start:stop])), set())
            elif start and len(words[start]) > 2:
                found |= self._by_key.get(key("id", words[start]), set())
        return found

    def _in_group(self, sender: Sender) -> set[int]:
        return {n for each in sender.keys if each[0] == "group" for n in self._by_key.get(each, ())}

    def has_a_key_of(self, sender: Sender) -> bool:
        return bool(self._keyed(sender))

    def knows(self, sender: Sender) -> bool:
        return bool(self._keyed(sender) or self._named(sender))

    def match(self, senders: Sequence[Sender]) -> Matches:
        matches = Matches()
        by_name: list[Sender] = []
        chance_ids = self._chance_ids(senders)
        for sender in senders:
            keyed, named = self._keyed(sender), self._named(sender)
            if sender.id in chance_ids:
                keyed = set()
            if sender.attempts[0].site == "Moodle":  # whose numbers may be another assignment's
                keyed &= named
            if not keyed and (group := self._in_group(sender)):
                for number in group:
                    matches.give(number, sender)
            elif not keyed:
                by_name.append(sender)
            elif len(keyed) == 1 and (not named or keyed <= named):
                matches.give(min(keyed), sender)
            else:
                self._doubt(matches, sender, keyed | named, "is named as different students")
        self._match_names(by_name, matches, {s.keys[0][0] for s in senders if self._fits(s)})
        return matches

    def _chance_ids(self, senders: Sequence[Sender]) -> set[str]:
        """Canvas's ids that may equal one of a roster's own only by chance: no name supports the
        match, and either most others have none or that student's name is on other work."""
        of_canvas = [sender for sender in senders if sender.attempts[0].site == "Canvas"]
        keyed = [sender for sender in of_canvas if self._keyed(sender)]
        named_elsewhere = {n for s in of_canvas if not self._keyed(s) for n in self._named(s)}
        return {
            sender.id
            for sender in keyed
            if sender.keys[0] not in self._by_key and not self._fits(sender)
            if 2 * len(keyed) <= len(of_canvas) or self._keyed(sender) & named_elsewhere
        }

    def _fits(self, sender: Sender) -> bool:
        """Whether its key and its name agree, which shows that the roster has the site's keys."""
        return bool(self._keyed(sender) & self._named(sender))

    def _match_names(self, senders: list[Sender], matches: Matches, kinds_known: set[str]) -> None:
        claims: dict[int, list[Sender]] = defaultdict(list)
        for sender in senders:
            named = self._named(sender)
            if not (free := {n for n in named if self._may_be(sender, n, matches, kinds_known)}):
                hint = " (a student has that name, but another id)" * bool(named)
                matches.strangers.append(sender.shown + hint)
            elif len(named) > 1:
                self._doubt(matches, sender, free, f"has a name that {len(named)} students share")
            else:
                claims[min(free)].append(sender)
        for number, (sender, *others) in claims.items():
            if any(other.id != sender.id and other.attempts[0].site for other in others):
                for each in (sender, *others):
                    self._doubt(matches, each, {number}, "is from one of several of this name")
            else:
                for each in (sender, *others):
                    matches.give(number, each)

    def _may_be(self, sender: Sender, number: int, matches: Matches, kinds_known: set[str]) -> bool:
        """Whether a sender whose keys are not on the roster may be this namesake."""
        if not sender.attempts[0].site or not sender.keys:
            return True
        kind, own_kinds = sender.keys[0][0], {k for k, _ in self._entrants[number].keys}
        # Moodle numbers its participants anew for each assignment.
        has_another = kind in own_kinds and kind != "participant"
        is_comparable = kind in kinds_known and kind in _SITES_OWN
        return not (has_another or is_comparable or number in matches.attempts)

    def _doubt(self, matches: Matches, sender: Sender, numbers: set[int], why: str) -> None:
        matches.strangers.append(f"{sender.shown} ({why})")
        for number in numbers:
            matches.doubts[number] = f"not clear whose work it is: {clip(sender.shown, 80)} {why}"
