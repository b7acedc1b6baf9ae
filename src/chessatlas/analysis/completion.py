"""Filling a pawn structure with pieces, the likeliest first (thesis 4.3.2)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.planes import PIECES, Boards, from_fens, material, to_placement, to_planes
from chessatlas.files import write_json
from chessatlas.games.splits import load_split
from chessatlas.models.autoencoder import Autoencoder
from chessatlas.models.network import Network, Rebuild
from chessatlas.models.recipe import Recipe

THESIS_THRESHOLD = 0.0003
FULL_SET = np.array([0, 2, 2, 2, 1, 1] * 2, np.int8)
PAWNS = (1, 7)
SAMPLED_BOARDS = 300


@dataclass(frozen=True)
class Completion:
    """Each array is (boards, steps). Once a board lacks nothing, its pieces are 0."""

    squares: NDArray[np.int64]
    pieces: NDArray[np.int64]
    outputs: NDArray[np.float64]

    def placed(self, threshold: float) -> NDArray[np.bool_]:
        """The steps that come before the first whose output is under the threshold."""
        return np.asarray((self.pieces > 0) & (np.minimum.accumulate(self.outputs, 1) >= threshold))

    def halfway_threshold(self) -> float:
        """The threshold that lets half of all the missing pieces be placed."""
        lowest = np.minimum.accumulate(self.outputs, 1)[self.pieces > 0]
        return float(np.median(lowest)) if len(lowest) else 0.0


def complete(rebuild: Rebuild, boards: Boards, missing: NDArray[np.int8]) -> Completion:
    """Adds `missing`, (N, 12) counts, to the boards: at each step, the highest output."""
    boards, missing, every = boards.copy(), missing.copy(), np.arange(len(boards))
    shape = (len(boards), int(missing.sum(1).max(initial=0)))
    steps = Completion(np.zeros(shape, int), np.zeros(shape, int), np.zeros(shape))
    for step in range(shape[1]):
        allowed = (boards == 0)[:, :, None] & (missing > 0)[:, None]
        outputs = np.where(allowed, rebuild(boards).reshape(-1, 64, 12), -1).reshape(
            len(boards), -1
        )
        rows = every[allowed.any((1, 2))]
        squares, pieces = np.divmod(outputs[rows].argmax(1), 12)
        boards[rows, squares] = pieces + 1
        missing[rows, pieces] -= 1
        steps.squares[rows, step], steps.pieces[rows, step] = squares, pieces + 1
        steps.outputs[rows, step] = outputs[rows].max(1)
    return steps


def restore(rebuild: Rebuild, boards: Boards) -> tuple[Completion, NDArray[np.bool_]]:
    """Completes the pawns of real boards with their own pieces. Also says which steps are right."""
    pawns = np.where(np.isin(boards, PAWNS), boards, 0)
    steps = complete(rebuild, pawns, material(boards) - material(pawns))
    return steps, np.take_along_axis(boards, steps.squares, 1) == steps.pieces


def _share(right: NDArray[np.bool_], among: NDArray[np.bool_]) -> float | None:
    return float(right[among].mean()) if among.any() else None


def describe_structures(
    network: Network, structures: dict[str, str], threshold: float
) -> list[dict[str, Any]]:
    boards = from_fens(structures.values())
    steps = complete(network.rebuild, boards, (FULL_SET - material(boards)).clip(min=0))
    return [
        {
            "name": name,
            "board": to_placement(boards[index]),
            "stops_after": int(steps.placed(threshold)[index].sum()),
            "steps": [
                {"square": square, "piece": PIECES[piece - 1], "output": output}
                for square, piece, output in zip(
                    *(c[index].tolist() for c in vars(steps).values()), strict=True
                )
                if piece
            ],
        }
        for index, name in enumerate(structures)
    ]


def write_completion(
    saved: Path, recipe: Recipe, structures: dict[str, str], data: Path, metrics: Path
) -> None:
    network, threshold = Autoencoder.load(saved), THESIS_THRESHOLD
    if recipe.name == "fast":
        held_out = load_split(data, "validation", SAMPLED_BOARDS).boards
        threshold = restore(network.rebuild, held_out)[0].halfway_threshold()
    test = load_split(data, "test", SAMPLED_BOARDS).boards
    steps, right = restore(network.rebuild, test)
    frequency = to_planes(load_split(data, "train", 20_000).boards).mean(0)
    by_frequency, also_right = restore(
        lambda boards: np.tile(frequency, (len(boards), 1, 1, 1)), test
    )
    results = {
        "threshold": threshold,
        "test_boards": len(test),
        "right": _share(right, steps.pieces > 0),
        "right_before_stop": _share(right, steps.placed(threshold)),
        "placed_before_stop": _share(steps.placed(threshold), steps.pieces > 0),
        "right_by_frequency": _share(also_right, by_frequency.pieces > 0),
        "structures": describe_structures(network, structures, threshold),
    }
    write_json(metrics, results)
