"""Solutions and exploitabilities in words, and as JSON."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from arena.games.interface import View
from arena.solvers.exploitability import Exploitation
from arena.solvers.graph import view_text
from arena.solvers.normal_form import NormalForm
from arena.solvers.numbers import Mix, Number, brief, decimal, in_full
from arena.solvers.solving import METHODS, READABLE_STRATEGIES, Solution
from arena.text import clip, counted

ROWS_SHOWN = 64
VIEWS_SHOWN = 20
VIEWS_IN_JSON = 10_000


def solution_text(solution: Solution) -> str:
    graph = solution._graph
    within = f", to within {solution.tolerance:g}" if solution.tolerance else ""
    lines = [
        f"Value of {graph.game.name} for seat 0: {in_full(solution.value)}{within}",
        f"Method: {solution.method} ({METHODS[solution.method]})",
    ]
    if graph.total:
        lines.insert(1, f"For seat 1: {in_full(graph.total - solution.value)}")
    if solution._matrix:
        form, found = solution._matrix
        height, width = map(len, form.names)
        if height <= ROWS_SHOWN and width <= READABLE_STRATEGIES:
            lines += "", "Seat 0 picks a row, and receives:", *_table(form)
        else:
            lines += "", f"The matrix is {height:,} x {width:,}. To see it, add --json."
        lines.append("")
        for seat, mix in enumerate((found.rows, found.columns)):
            lines.append(f"Seat {seat} plays: {_mix_text(zip(form.names[seat], mix))}")
        if solution._forgets:
            lines.append("The game has imperfect recall, so a seat draws its whole plan at once.")
            return "\n".join(lines)
    for seat in (0, 1):
        choices = list(_choices(solution, seat))
        if len(choices) > bool(solution._matrix):
            lines += "", f"Seat {seat}:"
            rows = [
                (view_text(view), _mix_text(zip(view.legal_actions, mix)))
                for view, mix in choices[:VIEWS_SHOWN]
            ]
            rows.sort(key=lambda row: re.sub(r"\d+", lambda digits: digits[0].zfill(20), row[0]))
            width = min(60, max(len(text) for text, _ in rows))
            lines += [f"  {text:{width}}  ->  {plays}" for text, plays in rows]
            if len(choices) > VIEWS_SHOWN:
                lines.append(f"  and {counted(len(choices) - VIEWS_SHOWN, 'more view')}")
    return "\n".join(lines)


def solution_json(solution: Solution) -> dict[str, Any]:
    data: dict[str, Any] = {
        "game": solution._graph.game.name,
        "value": float(solution.value),
        "fraction": _fraction(solution.value),
        "tolerance": solution.tolerance,
        "method": solution.method,
        "policy": [],
        "views_left_out": 0,
    }
    if solution._matrix:
        form, found = solution._matrix
        data["strategies"] = form.names
        data["matrix"] = [list(map(float, row)) for row in form.matrix]
        data["mixes"] = [list(map(float, mix)) for mix in (found.rows, found.columns)]
    for seat in () if solution._forgets else (0, 1):
        choices = _choices(solution, seat)
        for view, mix in islice(choices, VIEWS_IN_JSON):
            plays = _mix_json(zip(view.legal_actions, mix))
            data["policy"].append({"view": view._fields(), "plays": plays})
        data["views_left_out"] += sum(1 for _ in choices)
    return data


def exploitation_text(result: Exploitation) -> str:
    label = "exact, from the bot's policy"
    if result.samples:
        label = f"an estimate, from {counted(result.samples, 'answer')} to each view"
    lines = [f"Exploitability: {in_full(result.exploitability)} a game; {label}"]
    for seat, loss in enumerate(result.losses):
        lines.append(f"  with the bot in seat {seat}, a best reply gains {in_full(loss)}")
    if result.mistakes:
        lines += "", "Where it goes wrong most:"
    for mistake in result.mistakes:
        view = mistake.view
        lines += (
            f"  seat {view.seat}, {view_text(view)}: costs {decimal(mistake.cost)}",
            f"    it plays      {_mix_text(mistake.played.items())}",
            f"    perfect play  {_mix_text(mistake.best.items())}",
        )
    if result.samples:
        lines += (
            "",
            "The estimate errs high for a bot that mixes. Give it policy(view) to be exact.",
        )
    return "\n".join(lines)


def exploitation_json(result: Exploitation) -> dict[str, Any]:
    return {
        "exploitability": float(result.exploitability),
        "fraction": _fraction(result.exploitability),
        "estimate": result.samples is not None,
        "samples": result.samples,
        "losses": list(map(float, result.losses)),
        "mistakes": [
            {
                "view": mistake.view._fields(),
                "cost": mistake.cost,
                "played": _mix_json(mistake.played.items()),
                "best": _mix_json(mistake.best.items()),
            }
            for mistake in result.mistakes
        ],
    }


def _choices(solution: Solution, seat: int) -> Iterator[tuple[View, Mix]]:
    result = solution._result
    for label, (view, mix) in enumerate(zip(solution._graph.views, result.policy)):
        if view.seat == seat and len(mix) > 1 and label not in result.unreached:
            yield view, mix


def _table(form: NormalForm) -> list[str]:
    rows = [["", *form.names[1]]]
    rows += [[name, *map(brief, cells)] for name, cells in zip(form.names[0], form.matrix)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  " + "  ".join(map(str.rjust, row, widths)) for row in rows]


def _mix_text(pairs: Iterable[tuple[Any, Number]]) -> str:
    used = [(action, chance) for action, chance in pairs if chance]
    if len(used) == 1:
        return str(used[0][0])
    return clip(", ".join(f"{action} ({brief(chance)})" for action, chance in used), 1000)


def _mix_json(pairs: Iterable[tuple[Any, Number]]) -> dict[str, float]:
    return {str(action): float(chance) for action, chance in pairs}


def _fraction(number: Number) -> str | None:
    return None if isinstance(number, float) else str(number)
