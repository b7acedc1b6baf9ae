"""Boards that display in a notebook."""

from typing import Any

import chess
import chess.svg
import numpy as np

from chessatlas.board.planes import Boards, from_fens, from_planes, to_placement
from chessatlas.errors import UserError
from chessatlas.report.boards import COLOURS, heat_colours

MOST_BOARDS, PIXELS = 24, 240


def _as_boards(given: Any) -> Boards:
    given = getattr(given, "boards", given)
    given = [given] if isinstance(given, str | chess.BaseBoard) else given
    if not len(given) or isinstance(given[0], str | chess.BaseBoard):
        return from_fens(one if isinstance(one, str) else one.board_fen() for one in given)
    array = np.asarray(given)
    if array.shape[-3:] == (8, 8, 12):
        return from_planes(array).reshape(-1, 64)
    if array.shape[-1:] == (64,):
        return array.reshape(-1, 64)
    raise UserError(f"Expected FENs, boards (N, 64) or planes (N, 8, 8, 12), not {array.shape}.")


class Shown:
    def __init__(self, boards: Any, heat: Any = None) -> None:
        every = _as_boards(boards)
        self._count, self._placements = len(every), list(map(to_placement, every[:MOST_BOARDS]))
        if heat is not None and np.size(heat) != 64 * len(every):
            raise UserError(f"Expected heat of shape ({len(every)}, 8, 8), not {np.shape(heat)}.")
        self._heat = None if heat is None else np.reshape(heat, (-1, 64))

    def _svg(self, index: int) -> str:
        colours = [] if self._heat is None else heat_colours(self._heat[index]).tolist()
        fill = {square: f"#{bytes(colour).hex()}" for square, colour in enumerate(colours)}
        board = chess.BaseBoard(self._placements[index])
        return str(chess.svg.board(board, fill=fill, size=PIXELS, colors=COLOURS))

    def _repr_html_(self) -> str:
        more = f"<p>and {self._count - MOST_BOARDS:,} more</p>" * (self._count > MOST_BOARDS)
        drawn = "".join(map(self._svg, range(len(self._placements))))
        return f'<div style="display:flex;flex-wrap:wrap;gap:8px">{drawn}</div>{more}'

    def _repr_svg_(self) -> str | None:
        return self._svg(0) if self._count == 1 else None

    def __repr__(self) -> str:
        return "\n\n".join(str(chess.BaseBoard(placement)) for placement in self._placements)
