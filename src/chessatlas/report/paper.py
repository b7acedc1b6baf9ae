"""From a sheet of SVG to a page of PDF."""

import io
import logging
from functools import cache
from typing import Any

import cairocffi
import chess.svg
from cairosvg.parser import Tree
from cairosvg.surface import PDFSurface, Surface
from pypdf import PdfReader

from chessatlas.report.boards import piece_name

PIECE_SIZE = chess.svg.SQUARE_SIZE
_DRAWINGS = {f"#{piece_name(symbol)}": svg for symbol, svg in chess.svg.PIECES.items()}

# Cairo names a piece among a page's resources each time that it is used, and pypdf keeps one.
logging.getLogger("pypdf.generic").setLevel(logging.ERROR)


class _Recording(Surface):  # type: ignore[misc]
    device_units_per_user_units = 1

    def _create_surface(self, width: float, height: float) -> tuple[Any, float, float]:
        extents = 0, 0, width, height
        return cairocffi.RecordingSurface(cairocffi.CONTENT_COLOR_ALPHA, extents), width, height


@cache
def _piece(link: str) -> Any:
    svg = f'<svg width="{PIECE_SIZE}" height="{PIECE_SIZE}">{_DRAWINGS[link]}</svg>'
    return _Recording(Tree(bytestring=svg.encode()), None, 96).cairo


class _Paper(PDFSurface):  # type: ignore[misc]
    """CairoSVG would parse and write a piece again on every square, which is most of a page."""

    def draw(self, node: Any) -> None:
        if node.get("href") in _DRAWINGS:
            with self.context:
                piece = _piece(node["href"])
                self.context.set_source_surface(piece, float(node["x"]), float(node["y"]))
                self.context.paint()
        else:
            super().draw(node)


def to_pdf(svg: str) -> PdfReader:
    """The sheet may put a piece as `<use href="#white king" x="0" y="0"/>`."""
    return PdfReader(io.BytesIO(_Paper.convert(svg.encode())))
