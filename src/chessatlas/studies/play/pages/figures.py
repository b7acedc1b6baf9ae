"""The charts of the `play` chapter."""

from dataclasses import astuple
from itertools import count

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from chessatlas.report.figures import COLOURS, GREY, new_panels
from chessatlas.studies.play.engine.search import Branch
from chessatlas.studies.play.growth import Growth
from chessatlas.studies.play.ratings import Rating
from chessatlas.studies.play.records import Errors, Round, Stage
from chessatlas.studies.play.showcase import Showcase


def learning(supervised: list[Stage], rounds: list[Round]) -> Figure:
    figure, (left, right) = new_panels(2)
    left.plot([p.positions for p in supervised], [p.matched for p in supervised], ".-")
    left.set(xlabel="Positions trained on", ylabel="Validation moves matched")
    left.xaxis.set_major_formatter(EngFormatter(sep=""))
    scores = {number: point.score for number, point in enumerate(rounds) if not point.rival}
    right.plot(list(scores), list(scores.values()), ".-", color=COLOURS[1])
    right.axhline(0.5, color="black", linewidth=0.8)
    right.set(xlabel="Rounds of self-play", ylabel="Score against the supervised policy")
    right.locator_params("x", integer=True)
    for axes in (left, right):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def calibration(sources: list[Errors]) -> Figure:
    figure, panels = new_panels(len(sources), sharey=True)
    for axes, source in zip(panels, sources, strict=True):
        predicted, outcome, positions = np.transpose([astuple(b) for b in source.calibration])
        axes.plot([-1, 1], [-1, 1], color="black", linewidth=0.8)
        axes.scatter(predicted, outcome, 10 + 150 * np.sqrt(positions / positions.max()), zorder=3)
        axes.set(title=source.games, xlabel="Value")
    panels[0].set(ylabel="Mean outcome")
    return figure


def elo(players: list[Rating]) -> Figure:
    figure, axes = new_panels()
    known = [elo for p in players for elo in (p.low, p.elo, p.high) if elo is not None]
    left, right = min(known) - 150, max(known) + 150
    for row, player in enumerate(players):
        low = left if player.low is None else player.low
        high = right if player.high is None else player.high
        axes.plot([low, high], [row, row], color=COLOURS[0])
        axes.plot(player.elo, row, "o", color=COLOURS[0])
        if player.low is None:
            axes.plot(left, row, "<", color=COLOURS[0])
        if player.high is None:
            axes.plot(right, row, ">", color=COLOURS[0])
    axes.set(yticks=range(len(players)), yticklabels=[p.name for p in players], xlabel="Elo")
    axes.invert_yaxis()
    return figure


def growth(found: Growth) -> Figure:
    """In two panels side by side, each from the top down."""
    short = EngFormatter(sep="")
    facts, seen = found.in_order(), [short(float(f"{count:.2g}")) for count in found.seen]
    rows = (len(facts) + 1) // 2
    figure = Figure(figsize=(8.4, 1.4 + 0.16 * rows), layout="constrained")
    panels = figure.subplots(1, 2)
    for axes, some in zip(panels, (facts[:rows], facts[rows:]), strict=True):
        scores = np.reshape([found.f1[fact] for fact in some], (-1, len(seen)))
        mesh = axes.pcolormesh(scores, cmap="Blues", vmin=0, vmax=1)
        for row, fact in enumerate(some):
            if half := found.half_learned(fact):
                axes.plot(found.seen.index(half) + 0.5, row + 0.5, ".", color=COLOURS[1])
        axes.set_xticks(np.arange(len(seen)) + 0.5, seen, fontsize=7, rotation=90)
        axes.set_yticks(np.arange(len(some)) + 0.5, some, fontsize=7)
        axes.set(xlabel="Examples seen", ylim=(rows, 0))
        axes.tick_params(length=0, labeltop=True)
        axes.grid(False)
    figure.colorbar(mesh, ax=panels, location="bottom", shrink=0.4, aspect=30, pad=0.01, label="F1")
    return figure


def search_tree(tree: Showcase) -> Figure:
    figure, rows = Figure(figsize=(8.4, 5.6), layout="constrained"), count()
    axes = figure.subplots()
    axes.axis("off")

    def draw(label: str, branches: list[Branch], depth: int) -> float:
        labels = [f"{b.move}   N {b.visits}, P {b.prior:.0%}, Q {b.value:+.2f}" for b in branches]
        below = [draw(text, b.next, depth + 1) for text, b in zip(labels, branches, strict=True)]
        row = float(np.mean(below)) if below else next(rows)
        for end, branch in zip(below, branches, strict=True):
            width = 0.5 + 7 * np.sqrt(branch.visits / tree.simulations)
            axes.plot(
                [depth + 0.36 * bool(depth), depth + 0.64], [row, end], color=GREY, linewidth=width
            )
        frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": COLOURS[depth % 2]}
        axes.text(depth, row, label, ha="center", va="center", fontsize=7.5, bbox=frame)
        return row

    draw(f"N {tree.simulations}", tree.branches, 0)
    axes.set(xlim=(-0.15, 3.45), ylim=(next(rows) - 0.5, -0.5))
    return figure
