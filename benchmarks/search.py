"""Simulations a second, beside a plain python-chess search that evaluates one leaf at a time.

python benchmarks/search.py results        (a run with the play chapter)

Both use the same networks through the same call, on one thread, and neither plays rollouts, which
would slow python-chess far more than us.
"""

import argparse
import math
import os
import statistics
import time
from pathlib import Path

os.environ.update(TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1", TF_CPP_MIN_LOG_LEVEL="3")

import chess
import numpy as np

from chessatlas.board.fen import to_fens
from chessatlas.board.objects import to_position_row
from chessatlas.games.sampling import some_plies
from chessatlas.pipeline.folder import finished
from chessatlas.studies.play.encoding import PADDING, WIDTH, seen_by_mover, views_of
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.players import Networks, think
from chessatlas.studies.play.settings import SearchSettings


class Node:
    def __init__(self, prior):
        self.prior, self.visits, self.total, self.children = prior, 0, 0.0, {}


def plain_simulation(board, node, evaluate, exploration):
    """Returns the value for the side to move."""
    if node.children:
        bonus = exploration * math.sqrt(node.visits)
        move, child = max(
            node.children.items(),
            key=lambda c: (c[1].total + bonus * c[1].prior) / (1 + c[1].visits),
        )
        board.push(move)
        value = -plain_simulation(board, child, evaluate, exploration)
        board.pop()
    elif not (moves := list(board.legal_moves)):
        value = -board.is_check()
    elif board.halfmove_clock >= 100 or board.is_repetition() or board.is_insufficient_material():
        value = 0
    else:
        choices = np.full((1, WIDTH), PADDING, np.int16)
        stored = np.array(
            [m.from_square | m.to_square << 6 | (m.promotion or 0) << 12 for m in moves]
        )
        choices[0, : len(moves)] = seen_by_mover.py_func(stored, not board.turn)
        logits, values = evaluate(views_of(to_position_row(board)[None]), choices)
        node.children = dict(zip(moves, map(Node, np.exp(logits[0]).tolist()), strict=False))
        value = float(values[0])
    node.visits, node.total = node.visits + 1, node.total - value
    return value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--positions", type=int, default=12)
    parser.add_argument("--simulations", type=int, default=800)
    options = parser.parse_args()
    play = finished(options.out, "models/play/value.keras", chapter="play")["play"]
    networks = Networks(options.out / "models" / "play", SearchSettings(**play["search"]))
    games, policy = Masters.load(options.out / "data").of("test"), play["searched_policy"]
    evaluate, rates = networks.evaluator(policy, True), {}

    def plain(board):
        root = Node(1)
        for _ in range(options.simulations):
            plain_simulation(board, root, evaluate, networks.settings.exploration)

    def ours(share):
        return lambda board: think(networks.search(board, policy, share), None, options.simulations)

    searches = {"plain python-chess": plain, "ours": ours(0.0), "ours, with rollouts": ours(None)}
    for fen in to_fens(games.positions_before(some_plies(games, 1 + options.positions))):
        for name, search in searches.items():
            started = time.perf_counter()
            search(chess.Board(fen.decode()))
            rates.setdefault(name, []).append(options.simulations / (time.perf_counter() - started))
    medians = {name: statistics.median(found[1:]) for name, found in rates.items()}
    for name, rate in medians.items():
        print(f"{name}: {rate:,.0f} a second, {rate / medians['plain python-chess']:.2f} times")


if __name__ == "__main__":
    main()
