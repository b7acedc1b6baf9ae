"""What a UCI session thinks with. Importing this takes most of the time until it is ready."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess
import numpy as np

from chessatlas.board.planes import Floats
from chessatlas.errors import UserError
from chessatlas.networks.network import Network
from chessatlas.settings.play import SearchSettings
from chessatlas.studies.play.engine.players import policy_player, warm_up
from chessatlas.studies.play.engine.search import Search, think
from chessatlas.studies.play.scale import to_centipawns

THREADS = "OMP_NUM_THREADS"


@dataclass
class Brain:
    network: Network
    settings: SearchSettings
    rollout: Floats | None
    threads: int = 1

    @classmethod
    def of(cls, network: Network, settings: SearchSettings, rollout: Path | None = None) -> "Brain":
        if not network.card.plays:
            raise UserError("That network has no policy and value, so it cannot play.")
        os.environ[THREADS] = "1"
        return cls(network, settings, None if rollout is None else np.load(rollout))

    def use_threads(self, threads: int) -> None:
        if threads != self.threads:  # A session keeps the number that it was opened with.
            self.threads, os.environ[THREADS] = threads, str(threads)
            self.network = Network(self.network.card, self.network.graph.model)
            self.first_choice(chess.Board())

    def first_choice(self, board: chess.Board) -> chess.Move:
        """It needs less than half of the code that a search has to compile."""
        return policy_player(self.network)(board)

    def warm_up(self) -> None:
        warm_up(self.network.heads, self.settings, self.rollout)

    def think(
        self,
        board: chess.Board,
        simulations: int,
        deadline: Callable[[Search], float],
        megabytes: int,
        earlier: Search | None,
    ) -> Search:
        search = Search(board, self.network.heads, self.settings, self.rollout, megabytes, earlier)
        think(search, lambda: deadline(search), simulations)
        return search

    @staticmethod
    def report(search: Search, lines: int, seconds: float) -> list[str]:
        found, rate = [], (search.simulations - search.inherited) / seconds
        for number, line in enumerate(search.lines(lines), 1):
            score = f"mate {line.mate}" if line.mate else f"cp {to_centipawns(line.value)}"
            found.append(
                f"info depth {len(line.moves)} multipv {number} score {score} "
                f"nodes {search.simulations} nps {rate:.0f} "
                f"time {1000 * seconds:.0f} pv {' '.join(move.uci() for move in line.moves)}"
            )
        return found
