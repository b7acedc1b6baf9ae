"""The charts of the `play` chapter."""

from itertools import count
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from chessatlas.report.figures import COLOURS, GREY, new_panels


def learning(supervised: list[dict[str, float]], rounds: list[dict[str, float]]) -> Figure:
    figure, (left, right) = new_panels(2)
    left.plot(*zip(*((p["positions"], p["matched"]) for p in supervised), strict=True), ".-")
    left.set(xlabel="Positions trained on", ylabel="Validation moves matched")
    left.xaxis.set_major_formatter(EngFormatter(sep=""))
    scores = {number: point["score"] for number, point in enumerate(rounds) if not point["rival"]}
    right.plot(list(scores), list(scores.values()), ".-", color=COLOURS[1])
    right.axhline(0.5, color="black", linewidth=0.8)
    right.set(xlabel="Rounds of self-play", ylabel="Score against the supervised policy")
    right.locator_params("x", integer=True)
    for axes in (left, right):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def calibration(sources: dict[str, Any]) -> Figure:
    figure, panels = new_panels(len(sources), sharey=True)
    for axes, (name, result) in zip(panels, sources.items(), strict=True):
        predicted, outcome, positions = np.transpose(result["calibration"])
        axes.plot([-1, 1], [-1, 1], color="black", linewidth=0.8)
        axes.scatter(predicted, outcome, 10 + 150 * np.sqrt(positions / positions.max()), zorder=3)
        axes.set(title=name, xlabel="Value")
    panels[0].set(ylabel="Mean outcome")
    return figure


def elo(players: list[dict[str, Any]]) -> Figure:
    figure, axes = new_panels()
    for row, player in enumerate(players):
        axes.plot([player["low"], player["high"]], [row, row], color=COLOURS[0])
        axes.plot(player["elo"], row, "o", color=COLOURS[0])
    axes.set(yticks=range(len(players)), yticklabels=[p["name"] for p in players], xlabel="Elo")
    axes.invert_yaxis()
    return figure


def search_tree(tree: dict[str, Any]) -> Figure:
    figure, rows = Figure(figsize=(8.4, 5.6), layout="constrained"), count()
    axes = figure.subplots()
    axes.axis("off")

    def draw(label: str, branches: list[dict[str, Any]], depth: int) -> float:
        labels = [
            f"{b['move']}   N {b['visits']}, P {b['prior']:.0%}, Q {b['value']:+.2f}"
            for b in branches
        ]
        below = [draw(text, b["next"], depth + 1) for text, b in zip(labels, branches, strict=True)]
        row = float(np.mean(below)) if below else next(rows)
        for end, branch in zip(below, branches, strict=True):
            width = 0.5 + 7 * np.sqrt(branch["visits"] / tree["simulations"])
            axes.plot(
                [depth + 0.36 * bool(depth), depth + 0.64], [row, end], color=GREY, linewidth=width
            )
        frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": COLOURS[depth % 2]}
        axes.text(depth, row, label, ha="center", va="center", fontsize=7.5, bbox=frame)
        return row

    draw(f"N {tree['simulations']}", tree["branches"], 0)
    axes.set(xlim=(-0.15, 3.45), ylim=(next(rows) - 0.5, -0.5))
    return figure
