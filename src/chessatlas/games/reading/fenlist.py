"""Lists of positions: a FEN or an EPD on each line, with an optional score."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice, pairwise
from typing import NamedTuple

import numpy as np

from chessatlas.board.fen import read_state
from chessatlas.board.legality import checks, drop_false_rights, has_possible_pieces, to_rows
from chessatlas.board.moves import from_move
from chessatlas.board.objects import to_chess_board, to_position_row
from chessatlas.board.planes import from_placements, is_placement
from chessatlas.board.position import NO_MOVE, Rows, board_hashes
from chessatlas.errors import UserError
from chessatlas.games.reading import cells
from chessatlas.games.reading.cells import POSITION
from chessatlas.games.scores import NO_SCORE, Scores, from_engine, spell
from chessatlas.games.table import Indices, Ragged
from chessatlas.settings.games import Columns, Unit

_OPERATION = re.compile(r'(\w+)((?:[^";]|"(?:\\.|[^"\\])*")*)')
_OURS = re.compile(r"(#?-?\d+)?\t(.*)")


class Listed(NamedTuple):
    line: int
    text: str
    """An EPD, or a FEN followed by `|`, White's score, a tab and any moves."""

    @classmethod
    def of(cls, line: int, fen: str, score: int, moves: list[str]) -> "Listed":
        return cls(line, f"{fen}|{spell(score)}\t{' '.join(moves)}")


class ScoreColumn:
    """Reads all scores of a file in one unit, which a `sample` of them may have to tell."""

    def __init__(
        self, name: str, sample: list[str], given: Columns, unit: Unit | None = None
    ) -> None:
        self._name, self._is_movers = name, given.side == "mover"
        self._is_guessed = not (given.unit or unit)
        if not (found := given.unit or unit or cells.unit_of(sample)):
            raise self._doubt("")
        self.unit: Unit = found

    def _doubt(self, where: str) -> UserError:
        return UserError(
            f"{self._name}{where}: the scores could be in pawns or in centipawns. "
            "Set `columns={unit: pawns}` or `columns={unit: centipawns}`."
        )

    def read(self, cell: str, black_to_move: bool, line: int) -> int:
        if self._is_guessed and self.unit == "centipawns" and (cells.number_in(cell) or 0) % 1:
            raise self._doubt(f", line {line}")
        if self._is_movers:
            return _for_white(cells.score_in(cell, self.unit, False), black_to_move)
        return cells.score_in(cell, self.unit, black_to_move)

    def read_mate(self, cell: str, black_to_move: bool) -> int:
        cell = cell if cells.number_in(cell) is None else f"#{cell}"
        if self._is_movers:
            return _for_white(cells.mate_in(cell, False), black_to_move)
        return cells.mate_in(cell, black_to_move)


def _for_white(movers: int, black_to_move: bool) -> int:
    return -movers if black_to_move and movers != NO_SCORE else movers


def is_fen_list(head: bytes) -> bool:
    """Whether text starts with a position, after comments and a title, and is not PGN."""
    text = head[:20_000].decode(errors="ignore")
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return any(map(POSITION.match, lines[:5])) and not re.search(r'^\s*\[\w+\s+"', text, re.M)


def positions(blocks: Iterable[bytes], name: str, given: Columns) -> Iterator[Listed]:
    """The lines but for a title, comments and blank ones. The first number of each is its score."""
    lines = enumerate(cells.lines_of(blocks, name), 1)
    filled = ((number, text) for number, text in lines if text.strip() and text[0] != "#")
    below_title = dropwhile(lambda line: "/" not in line[1], filled)
    split = ((number, text, *_first_score(text)) for number, text in below_title)
    sample = list(islice(split, cells.SAMPLED_ROWS))
    scores = ScoreColumn(name, [cell for *_, cell in sample], given)
    for number, text, found, cell in chain(sample, split):
        if found and cell:
            yield Listed.of(number, found[1], scores.read(cell, found[3] == "b", number), [])
        else:
            yield Listed(number, text)


def _first_score(line: str) -> tuple[re.Match[str] | None, str]:
    found = cells.position_in(line.rstrip())
    if not found or not found[9]:
        return found, ""
    separator, rest = found[8], found[9]
    if "," not in rest and cells.is_score(rest):
        return found, rest
    if delimiter := next((sign for sign in cells.DELIMITERS if sign in separator), None):
        row = re.findall(rf'"[^"]*"|[^"{delimiter}]+', rest)
    else:  # After a space, a word is an operation of EPD or a remark.
        row = [re.split(r"[\s;|]|,(?!\d)", rest)[0]]
    return found, next(filter(cells.is_score, map(str.strip, row)), "")


def read_positions(lines: Ragged) -> tuple[Rows, Scores, Indices, Indices, list[str]]:
    """Each line's position, score, move played and key, and why it cannot be used, if so."""
    source, bounds = lines.values.tobytes(), lines.offsets.tolist()
    read = [_read_line(source[a:b].decode()) for a, b in pairwise(bounds)]
    boards = from_placements(line.placement for line in read)
    rows = to_rows(boards)
    rows[:, 8:] = np.array([line.state for line in read], np.int64).reshape(-1, 5)
    drop_false_rights(rows, boards)
    legal = has_possible_pieces(boards) & ~checks(rows)[np.arange(len(rows)), 1 - rows[:, 8]]
    faults = [
        "bad FEN" if line is _UNREAD else "" if is_legal else "illegal position"
        for line, is_legal in zip(read, legal.tolist(), strict=True)
    ]
    scores, played = np.array([line.score for line in read], np.int16), np.full(len(read), NO_MOVE)
    for at, line in enumerate(read):
        if line.moves and not faults[at]:
            with suppress(ValueError):  # A move that cannot be played costs no position.
                board = to_chess_board(rows[at])
                *before, move = map(board.push_san, line.moves)
                played[at] = from_move(board.pop()) if move else NO_MOVE
                if before:
                    rows[at], scores[at] = to_position_row(board), NO_SCORE
    return rows, scores, played, board_hashes(rows) ^ rows[:, 8], faults


class _Line(NamedTuple):
    placement: str
    state: tuple[int, ...]
    """The rest of `Position`'s fields."""
    score: int
    moves: list[str]
    """The last is the move played. Any before it lead to the position that is meant."""


_UNREAD = _Line("8/8/8/8/8/8/8/8", (0,) * 5, NO_SCORE, [])


def _read_line(line: str) -> _Line:
    found = cells.position_in(line)
    if not found or not is_placement(found[2]):
        return _UNREAD
    _, placement, turn, rights, square, clock, number, separator, rest = found.groups("")
    black = turn == "b"
    moves: list[str]
    if not rest:
        score, moves = NO_SCORE, []
    elif "|" in separator and (ours := _OURS.fullmatch(line.partition("|")[2])):
        score, moves = cells.score_in(ours[1] or "", "centipawns", black), ours[2].split()
    else:
        operations = {name: operands.strip() for name, operands in _OPERATION.findall(rest)}
        clock, number = operations.get("hmvc", clock), operations.get("fmvn", number)
        score, moves = (
            _for_white(_movers_score(operations), black),
            operations.get("sm", "").split(),
        )
    state = read_state(turn, rights, square, _count(clock), _count(number))
    return _Line(placement, state, score, moves[:2])


def _count(text: str) -> str:
    return text if text.isdecimal() and len(text) < 7 else ""


def _movers_score(operations: dict[str, str]) -> int:
    for mate in (f"#{operations.get('dm')}", operations.get("bm", "")):
        if (score := cells.mate_in(mate, False)) != NO_SCORE:
            return score
    number = cells.number_in(operations.get("ce", ""))
    return NO_SCORE if number is None else from_engine(number, False)
