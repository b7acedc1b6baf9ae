"""Detours from the masters' games, with careless moves, and an engine's advice at every ply.

Masters seldom leave a piece hanging, and resign long before mate. Their games alone would teach
tactics slowly, and leave the value ignorant of most that a search looks at.
"""

from dataclasses import dataclass
from pathlib import Path

import chess
import numpy as np

from chessatlas.batches import batches
from chessatlas.board.fen import to_fens
from chessatlas.board.moves import from_move, list_moves, play_each
from chessatlas.board.planes import Floats
from chessatlas.board.position import TURN
from chessatlas.files import checkpoint
from chessatlas.games.scoring.engine import Engine, find_engine
from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Ragged, Table, offsets_of
from chessatlas.progress import Progress, say
from chessatlas.settings.play import DetourSettings
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.scale import to_value

PLIES = 6
FINISH_PLIES = 30
FINISHES = 0.04  # The share of detours that go on from where a game stopped.
FIRST_CARELESS, CARELESS = 0.5, 0.15  # The chance of a random move: at first, and later.
AT_ONCE = 2000


@dataclass(frozen=True)
class Detours(Table):
    places: Indices
    """The ply of the training games in place of which each begins."""
    moves: Ragged
    advice: Ragged
    """The engine's move, for the position before each of the moves."""
    scores: Ragged
    """Of those positions, for the mover."""

    @classmethod
    def none(cls) -> "Detours":
        return cls(np.empty(0, np.int64), *[Ragged.empty(0, np.int16)] * 3)

    @property
    def values(self) -> Floats:
        return np.asarray(to_value(self.scores.values), np.float32)


def take_detours(games: Games, count: int, engine: Engine, rng: np.random.Generator) -> Detours:
    is_finish = rng.random(count) < FINISHES
    last_plies = rng.choice(games.moves.offsets[1:] - 1, count)
    places = np.where(is_finish, last_plies, rng.integers(games.plies, size=count))
    lengths, rows = np.where(is_finish, FINISH_PLIES, PLIES), games.positions_before(places)
    moves, advice, scores = np.zeros((3, count, FINISH_PLIES), np.int16)
    for ply in range(FINISH_PLIES):
        legal = list_moves(rows)
        going = np.flatnonzero((ply < lengths) & legal.any(1))
        for detour, fen in zip(going, to_fens(rows[going]), strict=True):
            for_white, best = engine.advise(fen)
            scores[detour, ply] = -for_white if rows[detour, TURN] else for_white
            advice[detour, ply] = from_move(chess.Move.from_uci(best))
        at_random = legal[going, rng.integers(np.count_nonzero(legal[going], axis=1))]
        is_careless = rng.random(len(going)) < (CARELESS if ply else FIRST_CARELESS)
        moves[going, ply] = np.where(is_careless, at_random, advice[going, ply])
        rows[going] = play_each(rows[going], moves[going, ply])
    offsets = offsets_of(np.count_nonzero(moves, axis=1))
    return Detours(places, *(Ragged(x[moves != 0], offsets) for x in (moves, advice, scores)))


def detours_of_share(
    games: Games, settings: DetourSettings, share: int, program: Path, seed: int, kept: Path
) -> Detours:
    """One job's share. Parts that are in the folder `kept` already are not made again."""
    mean_plies = PLIES + FINISHES * (FINISH_PLIES - PLIES)
    count, parts = round(settings.positions / settings.jobs / mean_plies), [Detours.none()]
    progress = Progress(f"Detours, part {share + 1} of {settings.jobs}", count)
    for some in batches(count, AT_ONCE):
        size = min(some.stop, count) - some.start
        if not (path := checkpoint(kept, f"{share} {some.start}", ".npz")).exists():
            with Engine(program, settings.depth) as engine:
                rng = np.random.default_rng([seed, share, some.start])
                take_detours(games, size, engine, rng).save(path)
        parts.append(Detours.load(path))
        progress.update(size)
    return Detours.concatenate(parts)


def write_detours(
    share: int,
    settings: DetourSettings,
    engine: str | None,
    seed: int,
    data: Path,
    checkpoints: Path,
    detours: Path,
) -> None:
    if program := find_engine(engine):
        games = Masters.for_training(data).of("train")
        detours_of_share(games, settings, share, program, seed, checkpoints).save(detours)
    else:
        say("Stockfish was not found, so the network learns from the games alone.")
        Detours.none().save(detours)
