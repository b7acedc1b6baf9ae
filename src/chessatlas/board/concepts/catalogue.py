"""All concepts, ours and the user's, and which boards they hold on."""

import inspect
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from chessatlas.board.concepts import pawns, pieces, tactics  # noqa: F401 (they fill CONCEPTS)
from chessatlas.board.concepts.side import CONCEPTS, Side
from chessatlas.board.planes import Boards, swap_colours, to_placement
from chessatlas.errors import UserError

CHUNK = 10_000


@dataclass(frozen=True)
class Entry:
    """A concept for one colour, or for the whole board."""

    name: str
    concept: str
    group: str
    definition: str


class Catalogue:
    def __init__(self, user_file: Path | None = None) -> None:
        self._own = _load(user_file) if user_file else {}
        self.entries = [
            Entry(f"{c.name} ({colour})" if colour else c.name, c.name, c.group, c.definition)
            for c in CONCEPTS
            for colour in c.colours or [""]
        ]
        for name, function in self._own.items():
            if any(entry.concept == name for entry in self.entries):
                raise UserError(f"{user_file}: there is a concept called {name!r} already.")
            self.entries.append(Entry(name, name, "Your own", inspect.getdoc(function) or ""))

    def holds(self, boards: Boards) -> NDArray[np.bool_]:
        """(boards, entries)."""
        parts = np.array_split(boards, 1 + len(boards) // CHUNK)
        return np.concatenate([self._holds(part) for part in parts])

    def _holds(self, boards: Boards) -> NDArray[np.bool_]:
        sides = {"White": Side(boards), "Black": Side(swap_colours(boards))}
        columns = [
            c.test(sides[colour]) != 0 for c in CONCEPTS for colour in c.colours or ["White"]
        ]
        objects = [chess.Board(to_placement(board)) for board in boards] if self._own else []
        for name, function in self._own.items():
            try:
                columns.append(np.array([bool(function(board)) for board in objects], bool))
            except Exception as error:
                raise UserError(f"Your concept {name!r} failed: {error!r}.") from None
        return np.stack(columns, 1)


def _load(path: Path) -> dict[str, Callable[[chess.Board], Any]]:
    """Each public function that the file itself defines."""
    try:
        names = runpy.run_path(str(path), run_name="concepts")
    except Exception as error:
        raise UserError(f"{path} cannot be loaded: {error!r}.") from None
    return {
        name.replace("_", " "): value
        for name, value in names.items()
        if inspect.isfunction(value) and value.__module__ == "concepts" and name[0] != "_"
    }
