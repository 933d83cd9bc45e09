"""Taking a roster into the record. A student who is there already keeps all that they have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.contest.entries import is_an_entry
from arena.contest.pseudonyms import new_pseudonym
from arena.contest.record import FILE_NAME, Entrant, Record, contests_root
from arena.contest.roster import Key, Student, key, letters_of, name_forms
from arena.errors import ArenaError
from arena.plugins.finding import BotFinder, folded
from arena.text import some_of
from arena.tournament.model import Tournament


def enrol(
    record: Record, t: Tournament, students: Sequence[Student], *, is_a_roster: bool
) -> list[str]:
    """A roster replaces the one before; a download's senders are only added. Returns notices.

    Call it inside a transaction.
    """
    before = record.entrants(also_former=True)
    listed = [entrant for entrant in before if not entrant.has_joined]
    pairs = list(_with_their_entrants(students, listed if is_a_roster else []))
    names = _Names(record, t, [e.bot for e in before] + [s.alias for s in students])
    kept = {old.number for _, old in pairs if old}
    for student, old in pairs:
        if student.alias:
            names.require_free(student, old)
        entrant = replace(
            old or Entrant(0, "", "", ""),
            id=student.id,
            name=student.name,
            bot=student.alias or (old and old.bot) or names.pseudonym(student),
            keys=student.keys,
            email=student.email,
            deadline=student.deadline,
            on_roster=is_a_roster,
            takes_part=True,
        )
        if entrant != old:
            record.save_entrant(entrant)
    gone = [e for e in listed if is_a_roster and e.takes_part and e.number not in kept]
    for entrant in gone:
        record.save_entrant(replace(entrant, takes_part=False))
    renamed = [
        f"{old.name} is now {student.name} ({student.id})"
        for student, old in pairs
        if old and old.on_roster and name_forms(old.name).isdisjoint(name_forms(student.name))
    ]
    return [
        f"{what}: {some_of(who, 10)}."
        for what, who in (
            (
                "No longer on the roster, so they neither play nor get a grade",
                [f"{e.name} ({e.id})" for e in gone],
            ),
            ("These are taken to be the same student, with the same uploads", renamed),
        )
        if who
    ]


def _with_their_entrants(
    students: Sequence[Student], entrants: list[Entrant]
) -> Iterator[tuple[Student, Entrant | None]]:
    """One roster may call a student's id what another calls their number or their e-mail. An id
    alone is not enough, since Moodle gives the same to others for the next assignment."""
    by_value: dict[str, list[Entrant]] = {}
    for entrant in entrants:
        for value in (*_values(entrant.keys), folded(entrant.bot)):
            by_value.setdefault(value, []).append(entrant)
    names = {entrant.number: name_forms(entrant.name) for entrant in entrants}
    names_now = {key("id", student.id): name_forms(student.name) for student in students}
    for entrant in entrants:
        # If someone else has their id now, the roster has been numbered anew.
        renumbered = names[entrant.number].isdisjoint(
            names_now.get(key("id", entrant.id), names[entrant.number])
        )
        for form in names[entrant.number] if renumbered or not entrant.on_roster else ():
            by_value.setdefault(form, []).append(entrant)

    def likeness(student: Student, entrant: Entrant) -> tuple[bool, ...]:
        same_id = key("id", entrant.id) == key("id", student.id)
        same_email = bool(student.email) and folded(entrant.email) == folded(student.email)
        same_name = bool(names[entrant.number] & name_forms(student.name))
        is_lasting = not any(kind == "participant" for kind, _ in student.keys & entrant.keys)
        by_a_download = not entrant.on_roster and bool(student.keys & entrant.keys)
        return same_id and same_name, same_email, same_name, same_id and is_lasting, by_a_download

    offers = {
        (likeness(student, entrant), -at, entrant.number): entrant
        for at, student in enumerate(students)
        for value in (*_values(student.keys), letters_of(student.name), folded(student.alias))
        for entrant in by_value.get(value, ())
    }
    found: dict[int, Entrant] = {}
    taken: set[int] = set()
    for (alike, at, number), entrant in sorted(offers.items(), reverse=True):
        if any(alike) and -at not in found and number not in taken:
            found[-at] = entrant
            taken.add(number)
    return ((student, found.get(at)) for at, student in enumerate(students))


def _values(keys: frozenset[Key]) -> set[str]:
    return {value for kind, value in keys if kind != "group"}


class _Names:
    def __init__(self, record: Record, t: Tournament, in_use: list[str]) -> None:
        self._workspace, self._finder = t.workspace, BotFinder(t.game.name, t.workspace)
        self._record = record
        self._own = set(map(folded, record.bot_names()))
        self._taken = self._own | set(map(folded, in_use))
        self._elsewhere: dict[tuple[str, str], str] = {}
        """By id and name: a student's bot in another contest of the workspace."""
        for path in sorted(contests_root(t.workspace).glob(f"*/{FILE_NAME}")):
            if path.parent.name != t.name:
                with Record(path.parent) as other:
                    self._elsewhere |= {(e.id, e.name): e.bot for e in other.entrants()}

    def _other_bot(self, name: str) -> bool:
        paths = () if folded(name) in self._own else self._finder.paths(name)
        return not all(is_an_entry(self._workspace, path) for path in paths)

    def require_free(self, student: Student, entrant: Entrant | None) -> None:
        """Games and logs go by a bot's name, so one that has been used is never passed on."""
        theirs = self._record.bot_names(entrant.number) if entrant else []
        if folded(student.alias) in self._own - set(map(folded, theirs)):
            raise ArenaError(
                f'{student.where}: the alias "{student.alias}" is, or has been, another '
                "entrant's. Choose one that is new."
            )
        if self._other_bot(student.alias):
            raise ArenaError(
                f'{student.where}: the alias "{student.alias}" is the name of another bot, '
                f"{self._finder.find(student.alias).source.shown}. Choose another alias."
            )

    def pseudonym(self, student: Student) -> str:
        """With the name that they have elsewhere, their new entry replaces their old in bots/."""
        name = self._elsewhere.get((student.id, student.name))
        if not name or folded(name) in self._taken or self._other_bot(name):
            name = new_pseudonym(lambda n: n in self._taken or bool(self._finder.paths(n)))
        self._taken.add(folded(name))
        return name
