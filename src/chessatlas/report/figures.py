"""The charts. Each function takes numbers from the metrics files and returns a figure."""

import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import EngFormatter, PercentFormatter

ByModel = dict[str, Any]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"]
GREY = "#999999"
STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e4e4e4",
    "font.size": 10,
    "legend.frameon": False,
    "svg.hashsalt": "chessatlas",  # With no date either, equal figures are equal files.
}


def to_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", transparent=True, metadata={"Date": None})
    return text.getvalue()


def new_panels(count: int = 1, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(8.4, 3.3), layout="constrained")
    return figure, figure.subplots(1, count, **sharing)


def score_histogram(scores: dict[str, Any]) -> Figure:
    figure, axes = new_panels()
    edges = np.array(scores["edges"])
    centres, limit = (edges[1:] + edges[:-1]) / 2, scores["max_score"]
    colours = [COLOURS[0] if limit is None or abs(x) < limit else GREY for x in centres]
    axes.bar(centres, scores["histogram"], 0.9 * np.diff(edges), color=colours)
    for side in (-limit, limit) if limit is not None and limit < edges[-1] else ():
        axes.axvline(side, color="black", linewidth=0.8, linestyle="--")
    axes.set(xlabel="Score for White, in centipawns", ylabel="Positions")
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    return figure


def training_curves(training: ByModel) -> Figure:
    figure, panels = new_panels(2)
    measures = {"discrete_mse": "Discrete MSE", "mse_per_board": "MSE per board"}
    for axes, (measure, label) in zip(panels, measures.items(), strict=True):
        for model, run in training.items():
            curve = {point["positions"]: point[measure] for point in run["curve"]}
            axes.plot(
                list(curve), list(curve.values()), ".-", label=f"{model} ({run['recipe']['name']})"
            )
        axes.set_yscale("symlog", linthresh=1e-3, linscale=0.4)
        axes.set(xlabel="Boards trained on", ylabel=label, ylim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    panels[1].legend()
    return figure


def errors_by_split(reconstruction: ByModel) -> Figure:
    figure, panels = new_panels(len(reconstruction), squeeze=False)
    for index, (model, splits) in enumerate(reconstruction.items()):
        axes, colour, at = panels[0, index], COLOURS[index % len(COLOURS)], np.arange(len(splits))
        discrete, plain = (
            [s[key] for s in splits.values()] for key in ("discrete_mse", "mse_per_board")
        )
        axes.bar(
            at - 0.2,
            discrete,
            0.38,
            fill=False,
            hatch="////",
            edgecolor=colour,
            label="Discrete MSE",
        )
        axes.bar(at + 0.2, plain, 0.38, color=colour, label="MSE per board")
        axes.set_xticks(at, list(splits), rotation=30)
        axes.set_title(model, pad=14)
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def error_by_score(results: ByModel) -> Figure:
    figure, axes = new_panels()
    for model, result in results.items():
        centres = (np.arange(len(result["bins"])) + 0.5) * result["width"]
        mean, low, high = (
            np.array([row[key] for row in result["bins"]], float)
            for key in ("discrete_mse", "low", "high")
        )
        (line,) = axes.plot(centres, mean, ".-", label=model, linewidth=1)
        axes.fill_between(centres, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set_yscale("symlog", linthresh=1e-3, linscale=0.4)
    axes.set(xlabel="Absolute score, in centipawns", ylabel="Discrete MSE", ylim=(0, None))
    figure.legend(loc="outside right upper")
    return figure


def next_board(results: ByModel) -> Figure:
    figure, panels = new_panels(2, sharey=True)
    thickness = 0.8 / len(results)
    for index, (model, result) in enumerate(results.items()):
        predictors = result["predictors"]
        rows = np.arange(len(predictors))
        for axes, measure in zip(panels, ("discrete_mse", "match"), strict=True):
            means, margins = (
                [p[measure][key] for p in predictors.values()] for key in ("mean", "margin")
            )
            at = rows - 0.4 + thickness * (index + 0.5)
            axes.barh(at, means, thickness, xerr=margins, label=model, error_kw={"linewidth": 0.8})
    panels[1].axvline(
        result["random_move"]["mean"],
        color="black",
        linestyle="--",
        linewidth=0.8,
        label="random move",
    )
    panels[0].set(yticks=rows, yticklabels=list(predictors), xlabel="Discrete MSE")
    panels[0].invert_yaxis()
    panels[1].set(xlabel="Moves matched")
    panels[1].xaxis.set_major_formatter(PercentFormatter(1))
    panels[1].legend()
    return figure


def sweep(series: dict[str, list[dict[str, Any]]], xlabel: str, measure: str) -> Figure:
    """Each series as a line through its mean over seeds, with the seeds as dots."""
    figure, axes = new_panels()
    for name, rows in series.items():
        rows = sorted(rows, key=lambda row: float(row["label"]))
        x, y = [float(row["label"]) for row in rows], np.array([row[measure] for row in rows])
        (line,) = axes.plot(x, y.mean(1), "-", label=name)
        axes.plot(x, y, "o", color=line.get_color(), markersize=4, alpha=0.6)
        axes.set_xticks(x, [row["label"] for row in rows])
    if measure == "exact":
        axes.set(ylabel="Exact boards", ylim=(-0.03, 1.03))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.set(ylabel="Discrete MSE", ylim=(0, None))
    axes.set(xlabel=xlabel)
    if len(series) > 1:
        axes.legend()
    return figure


def coverage(layers: list[dict[str, Any]], raw: dict[str, float]) -> Figure:
    figure, axes = new_panels()
    models = list(dict.fromkeys(layer["model"] for layer in layers))
    for layer in layers:
        colour = COLOURS[models.index(layer["model"]) % len(COLOURS)]
        for kind, style in (("trained", ".-"), ("untrained", ":")):
            curve = layer[kind]["coverage"]
            label = layer["model"] if kind == "trained" and layer["depth"] == 1 else None
            axes.plot(list(map(int, curve)), list(curve.values()), style, color=colour, label=label)
    axes.plot(list(map(int, raw)), list(raw.values()), ".-", color="black", label="raw board")
    axes.plot([], [], ":", color=GREY, label="untrained")
    axes.set(xscale="log", xlabel="Features to choose from", ylabel="Coverage", ylim=(0, None))
    axes.xaxis.set_major_formatter("{x:.0f}")
    figure.legend(loc="outside right upper")
    return figure


def probes(columns: list[str], rows: list[list[Any]]) -> Figure:
    """Each row is a concept's name, the raw board's F1, and each layer's trained and untrained."""
    figure = Figure(figsize=(8.4, 2.2 + 0.135 * len(rows)), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True, width_ratios=[len(columns) + 1, len(columns)])
    scores = np.array([row[1:] for row in rows], float)
    trained, gains = (
        scores[:, [0, *range(1, scores.shape[1], 2)]],
        scores[:, 1::2] - scores[:, 2::2],
    )
    halves = [
        (
            trained,
            ["raw board", *columns],
            "F1 of the probe",
            {"cmap": "viridis", "vmin": 0, "vmax": 1},
        ),
        (gains, columns, "F1 gained by training", {"cmap": "RdBu_r", "vmin": -0.5, "vmax": 0.5}),
    ]
    for axes, (values, names, title, colours) in zip(panels, halves, strict=True):
        image = axes.imshow(values, aspect="auto", interpolation="none", **colours)
        figure.colorbar(image, location="top", label=title, aspect=25, pad=0.005, fraction=0.03)
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8)
        axes.xaxis.tick_top()
        axes.grid(False)
    panels[0].set_yticks(range(len(rows)), [row[0] for row in rows], fontsize=8, parse_math=False)
    return figure
