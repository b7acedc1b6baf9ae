"""Pages of feature cards for paper, as SVG. Lengths are in millimetres."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from chessatlas.board.planes import PIECES, spelled_out
from chessatlas.report import boards, text
from chessatlas.report.layers import Feature, ModelLayer

PAGE, MARGIN = (210, 297), 12
CARDS, CARD_HEIGHT, BOARD = 6, 44.5, 30
DARK = "#d9d4cc"  # Pale, to spare ink and leave the pieces clear.
BOLD = 'font-weight="bold"'


def lettering(x: float, y: float, words: str, size: float = 2.8, style: str = "") -> str:
    printable = "".join(filter(str.isprintable, words))[:150]
    return f'<text x="{x}" y="{y}" font-size="{size}" {style}>{escape(printable)}</text>'


def _board(
    x: float, y: float, placement: str, odd: bool, caption: str, frame: Sequence[int] | None
) -> str:
    ranks = spelled_out(placement).split("/")
    scale, dark, men = BOARD / 45 / max(len(ranks), len(ranks[0])), "", ""
    for row, rank in enumerate(ranks):
        for file, symbol in enumerate(rank):
            if symbol == boards.OFF_BOARD:
                men += f'<path d="M{45 * file} {45 * row}l45 45m0-45l-45 45" stroke="#aaa"/>'
            elif (len(ranks) - row + file + odd) % 2:
                dark += f"M{45 * file} {45 * row}h45v45h-45z"
            if symbol in PIECES:
                name = boards.piece_name(symbol)
                men += f'<use href="#{name}" x="{45 * file}" y="{45 * row}"/>'
    if frame:
        rank_below, file_left, height, width = (45 * side for side in frame)
        men += (
            f'<rect x="{file_left}" y="{360 - rank_below - height}" width="{width}" '
            f'height="{height}" fill="none" stroke="#000" stroke-width="6"/>'
        )
    size = f'width="{45 * len(ranks[0])}" height="{45 * len(ranks)}"'
    drawn = (
        f'<g transform="translate({x} {y}) scale({scale})"><path d="{dark}" fill="{DARK}"/>{men}'
        f'<rect {size} fill="none" stroke="#555" stroke-width="{0.15 / scale}"/></g>'
    )
    return drawn + lettering(x, y + BOARD + 3, caption, 2.2, 'fill="#555"')


def _facts(feature: Feature) -> str:
    facts = [f"Sees {feature.sees}, and fires on {text.percent(feature.meaning.fires)}."]
    if feature.rule:
        facts.append(f"Rule: {feature.rule}, F1 {text.score(feature.meaning.rule_f1)}.")
    if feature.meaning.motif:
        facts.append("A motif.")
    return " ".join(facts)


def _card(y: float, layer: ModelLayer, feature: Feature) -> str:
    title = f"Feature {feature.index}"
    if feature.name:
        title += f": {feature.name}, F1 {text.score(feature.name_f1)}"
    views = [
        (*boards.excerpt_placement(found, layer.window), f"excerpt, {found.activation:.3f}")
        for found in feature.card_excerpts
    ]
    if feature.rule:
        views.insert(0, (boards.rule_placement(feature.rule, layer.window), False, "rule"))
    if feature.drawing:
        views.append((feature.drawing.placement, False, "decoded alone"))
    notes = "".join(
        f"M{MARGIN + 4 * (BOARD + 2.5)} {y + line}H{PAGE[0] - MARGIN}" for line in (18, 28, 38)
    )
    return "".join(
        [
            f'<path d="M{MARGIN} {y}H{PAGE[0] - MARGIN}" stroke="#000" stroke-width="0.2"/>',
            lettering(MARGIN, y + 4.2, title, 3.1, BOLD),
            lettering(MARGIN, y + 7.8, _facts(feature), 2.5),
            *(
                _board(MARGIN + at * (BOARD + 2.5), y + 9.5, *view, feature.own_frame)
                for at, view in enumerate(views)
            ),
            f'<path d="{notes}" stroke="#bbb" stroke-width="0.15"/>',
        ]
    )


def sheet(*parts: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{PAGE[0]}mm" height="{PAGE[1]}mm" '
        f'viewBox="0 0 {PAGE[0]} {PAGE[1]}" font-family="sans-serif">{"".join(parts)}</svg>'
    )


def pages(layer: ModelLayer) -> Iterator[str]:
    for first in range(0, len(layer.features), CARDS):
        some = layer.features[first : first + CARDS]
        heading = f"{layer.title}: features {first} to {some[-1].index}"
        yield sheet(
            lettering(MARGIN, MARGIN + 1, heading, 4),
            lettering(MARGIN, MARGIN + 5, f"{layer.model} {layer.owner.about}", 2.5),
            *(_card(MARGIN + 7 + CARD_HEIGHT * at, layer, one) for at, one in enumerate(some)),
        )


def title_page(key: dict[str, str], contents: list[tuple[str, int]]) -> str:
    """`contents` has each booklet's name and first page."""
    lines = [("Each card shows one thing that a neural network has learned to respond to.", "")]
    for term, meaning in key.items():
        lines += [("", ""), (term, BOLD), *((line, "") for line in textwrap.wrap(meaning, 95))]
    lines += [("", ""), ("Contents", BOLD)]
    lines += [(f"{name}, from page {page}", "") for name, page in contents]
    written = (
        lettering(MARGIN, 42 + 5 * at, words, 3.5, style) for at, (words, style) in enumerate(lines)
    )
    return sheet(lettering(MARGIN, 30, "What the networks learned", 8), *written)


def page_number(number: int) -> str:
    return sheet(lettering(PAGE[0] / 2, PAGE[1] - 6, str(number), 3, 'text-anchor="middle"'))
