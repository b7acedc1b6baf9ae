"""Pages of feature cards for paper, as SVG. Lengths are in millimetres."""

from collections.abc import Iterator
from html import escape
from typing import Any

import chess
import chess.svg

from chessatlas.board.planes import PIECES, spelled_out
from chessatlas.report import boards, text

PAGE, MARGIN = (210, 297), 12
CARDS, CARD_HEIGHT, BOARD = 6, 44.5, 30
DARK = "#d9d4cc"  # Pale, to spare ink and leave the pieces clear.
_PIECES = "".join(chess.svg.PIECES[symbol] for symbol in PIECES)


def _text(x: float, y: float, words: str, size: float = 2.8, style: str = "") -> str:
    printable = "".join(filter(str.isprintable, words))[:130]
    return f'<text x="{x}" y="{y}" font-size="{size}" {style}>{escape(printable)}</text>'


def _board(x: float, y: float, placement: str, odd: bool, caption: str) -> str:
    ranks = spelled_out(placement).split("/")
    scale, dark, men = BOARD / 45 / max(len(ranks), len(ranks[0])), "", ""
    for row, rank in enumerate(ranks):
        for file, symbol in enumerate(rank):
            if symbol == boards.OFF_BOARD:
                men += f'<path d="M{45 * file} {45 * row}l45 45m0-45l-45 45" stroke="#aaa"/>'
            elif (len(ranks) - row + file + odd) % 2:
                dark += f"M{45 * file} {45 * row}h45v45h-45z"
            if symbol in PIECES:
                name = boards.piece_name(symbol).replace(" ", "-")
                men += f'<use href="#{name}" x="{45 * file}" y="{45 * row}"/>'
    size = f'width="{45 * len(ranks[0])}" height="{45 * len(ranks)}"'
    drawn = (
        f'<g transform="translate({x} {y}) scale({scale})"><path d="{dark}" fill="{DARK}"/>{men}'
        f'<rect {size} fill="none" stroke="#555" stroke-width="{0.15 / scale}"/></g>'
    )
    return drawn + _text(x, y + BOARD + 3, caption, 2.2, 'fill="#555"')


def _card(y: float, layer: dict[str, Any], feature: dict[str, Any], drawn: str | None) -> str:
    window, label = layer["window"], feature["concept"]
    label += "" if feature["label"] is None else f", F1 {text.score(feature['concept_f1'])}"
    facts = (
        f"Fires on {text.percent(feature['fires'])}. Rule: {feature['rule'] or 'none'}, "
        f"F1 {text.score(feature['rule_f1'])}.{' A motif.' * feature['motif']}"
    )
    views = [(boards.rule_placement(feature["rule"], window), False, "rule")]
    views += [
        (*boards.excerpt_placement(found, window), f"excerpt, {found['activation']:.3f}")
        for found in feature["excerpts"][: 2 if drawn else 3]
    ]
    views += [(drawn, False, "decoded alone")] if drawn else []
    notes = "".join(
        f"M{MARGIN + 4 * (BOARD + 2.5)} {y + line}H{PAGE[0] - MARGIN}" for line in (18, 28, 38)
    )
    return "".join(
        [
            f'<path d="M{MARGIN} {y}H{PAGE[0] - MARGIN}" stroke="#000" stroke-width="0.2"/>',
            _text(
                MARGIN, y + 4.2, f"Feature {feature['index']}: {label}", 3.1, 'font-weight="bold"'
            ),
            _text(MARGIN, y + 7.8, facts, 2.5),
            *(_board(MARGIN + at * (BOARD + 2.5), y + 9.5, *view) for at, view in enumerate(views)),
            f'<path d="{notes}" stroke="#bbb" stroke-width="0.15"/>',
        ]
    )


def pages(layer: dict[str, Any], decoded: list[str] | None) -> Iterator[str]:
    """`decoded` has what the decoder draws from each feature, where there is a decoder."""
    features, (ranks, files) = layer["features"], layer["window"]
    for first in range(0, len(features), CARDS):
        some = features[first : first + CARDS]
        heading = (
            f"{layer['title']}: features {first} to {some[-1]['index']}, {ranks}×{files} squares"
        )
        cards = (
            _card(
                MARGIN + 7 + CARD_HEIGHT * at,
                layer,
                feature,
                (decoded and decoded[feature["index"]]) or None,
            )
            for at, feature in enumerate(some)
        )
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{PAGE[0]}mm" height="{PAGE[1]}mm" '
            f'viewBox="0 0 {PAGE[0]} {PAGE[1]}" font-family="sans-serif"><defs>{_PIECES}</defs>'
            f"{_text(MARGIN, MARGIN + 3, heading, 4)}{''.join(cards)}</svg>"
        )
