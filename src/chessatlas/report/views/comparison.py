"""The page that sets the first of a run's networks beside each of the others."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import chess
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from chessatlas.analysis.comparing.records import (
    TWIN_CORRELATION,
    Band,
    Comparison,
    Disagreement,
    Paired,
    Twin,
)
from chessatlas.analysis.cutoffs import SLIGHT_GAIN
from chessatlas.analysis.squares.descriptions import feature_address
from chessatlas.board.moves import from_move
from chessatlas.report.figures import COLOURS, new_panels
from chessatlas.report.parts import Chart, Diagram, Finding, Format, Link, Page, Part, Place, Table
from chessatlas.report.results import Results
from chessatlas.report.verdicts import by_interval

ALIKE = "no clear difference"


@dataclass(frozen=True)
class Dispute:
    record: Disagreement
    diagram: Diagram


@dataclass(frozen=True)
class Pair:
    record: Comparison
    matching: str | None
    knowing: str | None
    leads: list[int]
    """In how many facts each network's probe is clearly better."""
    bands: Table
    chart: Chart | None
    probes: Table
    twin_counts: Table
    closest: Table
    alone: list[Table]
    disputes: list[Dispute]


def view(results: Results) -> Iterator[Part]:
    pairs = [_pair(results, record) for record in results.each("comparison", Comparison).values()]
    if pairs:
        values = {
            "pairs": pairs,
            "twin": TWIN_CORRELATION,
            "slight": SLIGHT_GAIN,
            "address": feature_address,
        }
        yield Page("comparison.md", values, ("Networks", "Side by side"), order=80)
        yield Finding("comparison.md", values, Place.PLAYER_FIGURES + 1)


def _better(names: tuple[str, str], paired: Paired, least: float = 0.0) -> str:
    """The name of the network that is clearly better, by more than `least`."""
    is_slight = abs(paired.difference.mean) <= least
    return ALIKE if is_slight else by_interval(paired.difference, *names, ALIKE)


def _pair(results: Results, record: Comparison) -> Pair:
    names, key = record.names, "-".join(record.names)
    verdicts = {fact: _better(names, f1, SLIGHT_GAIN) for fact, f1 in record.probes.items()}
    ranked = sorted(record.probes.items(), key=lambda pair: -abs(pair[1].difference.mean))
    rated = [band for band in record.bands if band.ratings]
    caption = "Moves matched, by the rating of the player who made them, with 95% intervals."

    def figures(paired: Paired) -> list[float | None]:
        return [figure for part in vars(paired).values() for figure in (part.mean, part.margin)]

    def columns(kind: Format) -> dict[str, Format]:
        headings = (*names, "Difference")
        return {heading: kind for name in headings for heading in (name, f"± {name}")}

    return Pair(
        record=record,
        matching=_better(names, record.bands[0].matched) if record.bands else None,
        knowing=_better(names, record.mean_probe, SLIGHT_GAIN) if record.mean_probe else None,
        leads=[list(verdicts.values()).count(name) for name in names],
        bands=Table(
            f"matched-{key}",
            {
                "Players rated": "text",
                "Positions": "number",
                **columns("percent"),
                "Better": "text",
            },
            [
                [_range(b), b.positions, *figures(b.matched), _better(names, b.matched)]
                for b in record.bands
            ],
        ),
        chart=Chart(f"matched-{key}", caption, partial(_draw_bands, names, rated))
        if rated
        else None,
        probes=Table(
            f"probes-{key}",
            {"Fact": "text", **columns("score"), "Better": "text"},
            [[fact, *figures(paired), verdicts[fact]] for fact, paired in ranked],
        ),
        twin_counts=Table(
            f"twin-counts-{key}",
            {
                "Network": "text",
                "Features": "number",
                "With a twin": "number",
                "With one in the other's control": "number",
            },
            [
                [n, t.features, t.with_twin, t.with_twin_in_control]
                for n, t in zip(names, record.twins, strict=True)
            ],
        ),
        closest=_twins(f"twins-{key}", names, record.twins[0].closest),
        alone=[
            _twins(f"alone-{key}", names, record.twins[0].alone),
            _twins(f"alone-{names[1]}-{names[0]}", names[::-1], record.twins[1].alone),
        ],
        disputes=[
            _dispute(results, names, n, one) for n, one in enumerate(record.disagreements, 1)
        ],
    )


def _range(band: Band) -> str:
    return "{} to {}".format(*band.ratings) if band.ratings else "all"


def _twins(name: str, names: tuple[str, ...], twins: list[Twin]) -> Table:
    rows = [
        [
            Link(t.sentence, feature_address(names[0], t.layer, t.feature)),
            Link(t.other_sentence, feature_address(names[1], t.other_layer, t.other_feature)),
            t.correlation,
        ]
        for t in twins
    ]
    return Table(
        name,
        {
            f"In {names[0]}": "sentence",
            f"The nearest in {names[1]}": "sentence",
            "Correlation": "score",
        },
        rows,
    )


def _dispute(
    results: Results, names: tuple[str, str], number: int, record: Disagreement
) -> Dispute:
    moves = (from_move(chess.Move.from_uci(why.move)) for why in record.explanations)
    arrows = [(move, f"{colour}cc") for move, colour in zip(moves, COLOURS, strict=False)]
    link = results.link(record.position, names[0], past=True)
    return Dispute(
        record,
        Diagram(f"dispute-{'-'.join(names)}-{number}", record.position.fen, link, arrows=arrows),
    )


def _draw_bands(names: tuple[str, str], bands: list[Band]) -> Figure:
    figure, axes = new_panels()
    middles = [np.mean(band.ratings or 0) for band in bands]
    for name, side in zip(names, ("one", "other"), strict=True):
        shares = [getattr(band.matched, side) for band in bands]
        (line,) = axes.plot(middles, [share.mean for share in shares], "o-", label=name)
        lows, highs = [share.low for share in shares], [share.high for share in shares]
        axes.fill_between(middles, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="Rating of the player", ylabel="Moves matched")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend()
    return figure
