"""A network trained to restore hidden pieces, which the thesis's autoencoders never were."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from chessatlas.analysis.completion import (
    Propose,
    complete,
    describe_structures,
    pawns_of,
    restore,
    score_restoration,
)
from chessatlas.analysis.concept_table import ConceptTable
from chessatlas.analysis.records import rounded
from chessatlas.board.legality import has_possible_pieces, is_calm
from chessatlas.board.planes import PIECES, Boards, Floats, material, to_placement, to_planes
from chessatlas.files import read_json, write_json
from chessatlas.games.splits import load_split
from chessatlas.models.device import choose_device
from chessatlas.models.jobs import load_examples
from chessatlas.models.recipe import Recipe
from chessatlas.models.saving import save_model
from chessatlas.models.training import Task, train

IS_PAWN = np.array([piece in "Pp" for piece in PIECES])


def build_completer(width: int, blocks: int) -> keras.Model:
    """From the pawns' planes, and 12 counts of missing pieces, to logits."""
    pawns, missing = keras.Input((8, 8, 12), name="pawns"), keras.Input((12,), name="missing")
    flow = keras.layers.Dense(width)(
        keras.layers.Concatenate()([keras.layers.Flatten()(pawns), missing])
    )
    for _ in range(blocks):
        inner = keras.layers.Dense(width, "gelu")(keras.layers.LayerNormalization()(flow))
        flow = keras.layers.Add()([flow, keras.layers.Dense(width)(inner)])
    flow = keras.layers.ReLU()(keras.layers.LayerNormalization()(flow))
    logits = keras.layers.Dense(768, bias_initializer=keras.initializers.Constant(-4.0))(flow)
    return keras.Model([pawns, missing], keras.layers.Reshape((8, 8, 12))(logits))


class Quiz(keras.Layer):  # type: ignore[misc]
    """Hides all but the pawns from the completer, and leaves it only those pieces to answer for."""

    def __init__(self, completer: keras.Model) -> None:
        super().__init__()
        self.completer = completer

    def call(self, planes: Any) -> Any:
        pawns = planes * IS_PAWN.astype("float32")
        missing = ops.sum(planes - pawns, (1, 2))
        is_open = ops.logical_and(ops.sum(pawns, -1, keepdims=True) < 1, missing[:, None, None] > 0)
        return ops.where(is_open, self.completer([pawns, missing]), 40 * pawns - 20)


def _most_typical(boards: Boards) -> Boards:
    """The board, (1, 64), whose pawns and material are nearest to the mean."""
    traits = np.concatenate([to_planes(pawns_of(boards)).reshape(-1, 768), material(boards)], 1)
    return boards[[np.square(traits - traits.mean(0)).sum(1).argmin()]]


def _describe_homes(propose: Propose, concepts: Path, glossary: Path) -> list[dict[str, Any]]:
    """Where each piece belongs in each named structure, for the colour that usually has it."""
    truth, homes = ConceptTable.load(concepts).train, {}
    for entry, holds in zip(read_json(glossary)["entries"], truth.holds.T, strict=True):
        if entry["group"] == "Named structures" and entry["concept"] not in homes and holds.any():
            board = _most_typical(truth.boards[holds])
            pawns = pawns_of(board)
            missing = material(board) - material(pawns)
            chances = propose(pawns, missing).reshape(64, 12) * (pawns[0] == 0)[:, None]
            homes[entry["concept"]] = {
                "name": entry["name"],
                "pawns": to_placement(pawns[0]),
                "completed": to_placement(complete(propose, pawns, missing, is_calm).boards[0]),
                "maps": {
                    p: rounded(chances[:, n], 3) for n, p in enumerate(PIECES) if missing[0, n]
                },
            }
    return list(homes.values())


def write_completer(
    recipe: Recipe,
    width: int,
    blocks: int,
    completion_boards: int,
    structures: dict[str, str],
    seed: int,
    device: str,
    curve_boards: int,
    data: Path,
    concepts: Path,
    glossary: Path,
    checkpoints: Path,
    saved: Path,
    metrics: Path,
) -> None:
    keras.utils.set_random_seed(seed)
    completer, device = build_completer(width, blocks), choose_device(device)
    recipe = replace(recipe, random_squares=0).sized(0, device == "gpu")
    task, boards = Task([Quiz(completer)]), load_examples(data, curve_boards)
    train(
        task,
        *boards,
        recipe,
        seed=seed,
        device=device,
        label="Training completer",
        points=5,
        checkpoints=checkpoints,
    )
    model = keras.Model(completer.inputs, keras.layers.Activation("sigmoid")(completer.outputs[0]))
    save_model(model, saved)

    def propose(boards: Boards, missing: NDArray[np.int8]) -> Floats:
        # Pieces placed so far are guesses, and building on them puts fewer on their true squares.
        pawns = pawns_of(boards)
        counts = missing + material(boards) - material(pawns)
        return np.asarray(model.predict_on_batch([to_planes(pawns), counts.astype(np.float32)]))

    test = load_split(data, "test", completion_boards).boards
    steps, right = restore(propose, test, is_calm)
    results = score_restoration(data, test, right) | {
        "legal": float((has_possible_pieces(steps.boards) & is_calm(steps.boards)).mean()),
        "steps": recipe.steps,
        "batch": recipe.batch,
        "weights": model.count_params(),
        "structures": describe_structures(propose, structures, 0.0, is_calm),
        "homes": _describe_homes(propose, concepts, glossary),
    }
    write_json(metrics, results, compact=True)
