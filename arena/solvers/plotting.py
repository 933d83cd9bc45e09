"""The picture of a game in which a seat has two strategies: a payoff line for each reply."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from arena.errors import ArenaError
from arena.files import replacing
from arena.solvers.matrix import solve_matrix
from arena.solvers.normal_form import NormalForm, strategy_count
from arena.solvers.numbers import brief
from arena.solvers.sequences import Sequences
from arena.solvers.solving import READABLE_STRATEGIES, Solution
from arena.text import clip, printable

FORMATS = ("png", "svg", "pdf")


def plot(solution: Solution, path: Path) -> None:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ArenaError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    # A strategy named $x$ is text, not mathematics.
    with rc_context({"text.parse_math": False}):
        figure = payoff_lines(solution)
        with replacing(path) as draft:
            figure.savefig(draft, format=suffix, dpi=150)


def payoff_lines(solution: Solution) -> Figure:
    graph = solution._graph
    sequences = Sequences(graph, "a plot") if graph.order else None
    seats = [seat for seat in (0, 1) if sequences and strategy_count(sequences, seat) == 2]
    if not sequences or not seats:
        raise ArenaError(
            f"a plot needs a seat with just two pure strategies, and {graph.game.name} has none."
        )
    seat, form = seats[0], NormalForm(sequences)
    own, replies = [[clip(printable(n), 40) for n in form.names[s]] for s in (seat, 1 - seat)]
    matrix = form.matrix
    if seat == 1:
        matrix = [[graph.total - cell for cell in column] for column in zip(*matrix)]
    found = solve_matrix(matrix)
    lines = [(float(first), float(second)) for first, second in zip(*matrix)]

    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for name, (first, second) in zip(replies, lines):
        label = f"against {name}" if len(lines) <= READABLE_STRATEGIES else None
        axes.plot([0, 1], [second, first], label=label)
    best, value = float(found.rows[0]), float(found.value)
    ps = sorted([best, *[step / 400 for step in range(401)]])
    floor = [min(p * first + (1 - p) * second for first, second in lines) for p in ps]
    axes.plot(ps, floor, color="black", linewidth=6, alpha=0.2, label="guaranteed")
    mark = f"best: {brief(found.value)} at p = {brief(found.rows[0])}"
    axes.plot([best], [value], "o", color="black", clip_on=False, zorder=3, label=mark)
    axes.axvline(best, color="black", linestyle=":", linewidth=1)
    axes.set(xlim=(0, 1), ylabel=f"mean score of seat {seat}", title=printable(graph.game.name))
    axes.set_xlabel(f"p, the probability that seat {seat} plays {own[0]} and not {own[1]}")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
