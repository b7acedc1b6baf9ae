"""What a view gives the site, and the things that it hands to its templates.

A template shows a `Table`, `Chart` or `Diagram` with a plain `{{ name }}`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from matplotlib.figure import Figure

SECTIONS = ("Networks", "Explore", "Features", "Meaning", "Results", "Techniques")
"""The navigation's headings, in order. Pages under no heading come first."""

BOM = "\ufeff"

Format = Literal["text", "sentence", "number", "percent", "score"]


@dataclass(frozen=True)
class Page:
    path: str
    """Such as `probes.md`, which is also its template in `site/pages` unless one is named."""
    values: Mapping[str, object] = field(default_factory=dict)
    menu: tuple[str, ...] = ()
    """The way to it in the navigation, such as `("Meaning", "Probes")`. Empty leaves it out."""
    order: int = 0
    """Among the pages under one heading, the lowest first."""
    template: str | None = None
    boost: float = 1.0
    """A factor on its rank in the search. 0 leaves it out."""


@dataclass(frozen=True)
class File:
    path: str
    content: str | bytes


class Place(IntEnum):
    """The front page, from the top: plain words and boards, then the key, then statistics."""

    PLAYERS = 10
    """Networks that play."""
    MODELS = 20
    KEY = 30
    PLAYER_FIGURES = 40
    MODEL_FIGURES = 50
    CHAPTERS = 70
    COLOPHON = 90


@dataclass(frozen=True)
class Finding:
    """A piece of the front page, from a template in `site/findings`."""

    template: str
    values: Mapping[str, object]
    order: int
    """A `Place`, plus a little to follow others there."""


Part = Page | File | Finding


@dataclass(frozen=True)
class Link:
    text: str
    path: str
    """From the site's root, such as `glossary.html`."""


@dataclass(frozen=True)
class Table:
    """Also written as `tables/NAME.csv`, with the numbers in full."""

    name: str
    columns: Mapping[str, Format]
    rows: Sequence[Sequence[object]]
    """A text cell may be a `Link`, or a list of them."""


@dataclass(frozen=True)
class Chart:
    """Written as `figures/NAME.svg`."""

    name: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Diagram:
    """A whole board with coordinates. Written as `boards/NAME.svg`, and printed by `print`."""

    name: str
    fen: str
    link: str
    """From `Results.link`."""
    wrong: Sequence[int] = ()
    """Squares to mark in red."""
    arrows: Sequence[tuple[int, str]] = ()
    """Stored moves, each with a colour."""


def csv_file(name: str, text: str) -> File:
    """Excel reads UTF-8 only after a byte order mark."""
    return File(f"tables/{name}.csv", BOM + text.removeprefix(BOM))
