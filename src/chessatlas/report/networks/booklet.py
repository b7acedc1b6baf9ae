"""A network's finest features as cards for paper. Lengths are in millimetres."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn
import chess.svg
from pypdf import PdfWriter

from chessatlas.analysis.squares.records import Example
from chessatlas.report.cards import BOLD, DARK, MARGIN, PAGE, lettering, sheet
from chessatlas.report.networks.described import Described, Feature, described_networks
from chessatlas.report.paper import to_pdf
from chessatlas.report.printing import save_pdf
from chessatlas.report.results import Results
from chessatlas.settings.tree import Settings

BEST, CARDS, CARD_HEIGHT, BOARD, GAP = 20, 4, 65, 44, 3.3
COLOURS = {
    "square light": "#ffffff",
    "square dark": DARK,
    "square light lastmove": "#dfe6b8",
    "square dark lastmove": "#c3cc94",
    "margin": "#ffffff",
    "coord": "#555555",
    "inner border": "#555555",
    "outer border": "#ffffff",
}
KEY = (
    "“We” are to move, at the bottom. Orange: the feature fires. Green: the last move. Arrows: why."
)


def _squares(text: str, step: int) -> list[int]:
    return [chess.parse_square(text[start : start + 2]) for start in range(0, len(text), step)]


def _board(x: float, y: float, network: Described, example: Example, note: str) -> str:
    shown, ends = network.positions[example.position], _squares(example.arrows, 2)
    board = chess.Board(shown.position.fen)
    pairs = zip(ends[::2], ends[1::2], strict=True)
    drawn = chess.svg.board(
        board,
        orientation=board.turn,
        lastmove=chess.Move.from_uci(shown.moves[-1]) if shown.moves else None,
        fill=dict.fromkeys(_squares(example.lit, 3), "#f4511e99"),
        arrows=[chess.pgn.Arrow(*pair, color="#0f5fb5cc") for pair in pairs],
        colors=COLOURS,
        borders=True,
    )
    placed = drawn.replace("<svg ", f'<svg x="{x}" y="{y}" width="{BOARD}" height="{BOARD}" ', 1)
    caption = f"{chess.COLOR_NAMES[board.turn].title()} to move. {example.square}: {note}."
    return placed + lettering(x + 1.5, y + BOARD + 2.5, caption, 2.3, 'fill="#555"')


def _card(y: float, network: Described, feature: Feature) -> str:
    examples = [(one, "strong") for one in feature.true_examples[:3]]
    if feature.examples.false:
        examples.append((feature.examples.false[0], "not true"))
    else:
        examples += [(one, "weaker") for one in feature.examples.weaker[:1]]
    lines = textwrap.wrap(feature.heading, 100)
    figures = (
        f"{feature.title}. True {feature.precision} of the times that it fires, and it finds "
        f"{feature.recall} of such squares. F1 {feature.description.f1:.2f}."
    )
    top = y + 4.5 + 4 * len(lines)
    return "".join(
        [
            f'<path d="M{MARGIN} {y}H{PAGE[0] - MARGIN}" stroke="#000" stroke-width="0.2"/>',
            *(
                lettering(MARGIN, y + 4.5 + 4 * at, line, 3.1, BOLD)
                for at, line in enumerate(lines)
            ),
            lettering(MARGIN, top, figures, 2.5),
            *(
                _board(MARGIN + at * (BOARD + GAP), top + 1, network, *one)
                for at, one in enumerate(examples)
            ),
        ]
    )


def pages(network: Described) -> Iterator[str]:
    features, heading = network.finest(BEST), f"{network.name}: its finest features"
    if not features:
        yield sheet(
            lettering(MARGIN, MARGIN + 1, f"{network.name}: no feature has a good sentence", 4)
        )
    for first in range(0, len(features), CARDS):
        some = enumerate(features[first : first + CARDS])
        yield sheet(
            lettering(MARGIN, MARGIN + 1, heading, 4),
            lettering(MARGIN, MARGIN + 5, KEY, 2.3),
            *(_card(MARGIN + 8 + CARD_HEIGHT * at, network, one) for at, one in some),
        )


def write_booklet(results: list[Path], booklet: Path) -> None:
    (network,), book = described_networks(Results(results, Settings())), PdfWriter()
    for number, page in enumerate(pages(network)):
        book.append(to_pdf(page), None if number else network.name)
    save_pdf(book, booklet)
