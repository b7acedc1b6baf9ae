"""Writing games back out as PGN with the engine's scores. The bundled sample is made this way."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from xopen import xopen

from chessatlas.board.moves import to_move
from chessatlas.errors import UserError
from chessatlas.files import replacing
from chessatlas.games.scores import MATE, MAX_CENTIPAWNS
from chessatlas.games.scoring.batches import engine_scores
from chessatlas.games.scoring.engine import Engine
from chessatlas.games.store import Games
from chessatlas.progress import Progress

PLIES_PER_ENGINE = 4000


def write_scored(games: Games, program: Path, depth: int, output: Path) -> None:
    if len(games.setups.values):
        raise UserError("A list of positions cannot be written as PGN.")

    def annotate(some: Games) -> tuple[int, str]:
        with Engine(program, depth) as engine:
            scored = some.with_scores(engine_scores(engine, some))
        annotator = f"{engine.name}, depth {depth}"
        return some.plies, "".join(_to_pgn(scored, game, annotator) for game in range(len(some)))

    progress, cores = Progress("Scoring", games.plies), os.cpu_count() or 1
    share = min(PLIES_PER_ENGINE, 1 + games.plies // cores)
    with (
        replacing(output) as scratch,
        xopen(scratch, "w", threads=0) as file,
        ThreadPoolExecutor(cores) as pool,
    ):
        for plies, text in pool.map(annotate, (some for _, some in games.slices(share))):
            file.write(text)
            progress.update(plies)


def _to_pgn(games: Games, index: int, annotator: str) -> str:
    game = chess.pgn.Game()
    game.headers.update(games.headers(index), Annotator=annotator)
    node: chess.pgn.GameNode = game
    for move, score in zip(
        games.moves.row(index).tolist(), games.scores.row(index).tolist(), strict=True
    ):
        node = node.add_variation(to_move(move))
        if abs(score) <= MAX_CENTIPAWNS:
            node.set_eval(chess.engine.PovScore(chess.engine.Cp(score), chess.WHITE))
        else:
            winner = chess.WHITE if score > 0 else chess.BLACK
            node.set_eval(chess.engine.PovScore(chess.engine.Mate(MATE - abs(score)), winner))
    return f"{game}\n\n"
