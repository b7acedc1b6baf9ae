"""Training networks from boards to boards. It needs only Keras, a back end and NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from chessatlas.board.planes import OTHER_COLOUR, Boards
from chessatlas.models.build import Layers, autoencoder_layers, predict, stack, with_sigmoid
from chessatlas.models.layout import Layout
from chessatlas.models.loop import Budget, Lesson, Objective, Point, Sitting, fit
from chessatlas.models.motif import fit_prototypes
from chessatlas.models.products import through
from chessatlas.models.rebuilding import board_errors, error_summary
from chessatlas.settings.recipe import Recipe

CURVE_POINTS = 20


@dataclass(frozen=True)
class Examples:
    inputs: Boards
    targets: Boards


@dataclass(frozen=True)
class Task:
    """What to train: layers from planes to logits."""

    layers: Layers
    match_code: tuple[Layers, Layers] | None = None
    """Instead of the logits, make the first of these stacks give for the input what the second
    gives for the target."""
    prepare: Callable[[Boards], None] = lambda _: None
    """Sets the weights that gradients do not train, from the training boards."""


def new_autoencoder(layout: Layout, recipe: Recipe, seed: int) -> Task:
    layers = autoencoder_layers(layout, recipe, seed)
    return (
        Task(layers, prepare=partial(fit_prototypes, layers[1], seed))
        if layout.quantised
        else Task(layers)
    )


class Trainer(Objective):
    """Keeps the boards on the device, at 64 bytes each, and is fed only their indices."""

    def __init__(
        self, task: Task, examples: Examples, recipe: Recipe, seed: int, device: str
    ) -> None:
        super().__init__()
        self.on_gpu = device == "gpu"
        self.recipe, self.seeds = recipe, keras.random.SeedGenerator(seed)
        self.chain = task.match_code[0] if task.match_code else task.layers
        self.target_code = stack(task.match_code[1]) if task.match_code else None
        sides = [examples.inputs, examples.targets][: 1 + (examples.targets is not examples.inputs)]
        self.boards = keras.Variable(np.stack(sides, 1), dtype="uint8", trainable=False)

    def call(self, indices: Any) -> Any:
        boards = self.augment(ops.cast(ops.take(self.boards, indices, axis=0), "int32"))
        planes = ops.cast(ops.equal(boards[..., None], np.arange(1, 13, dtype="int32")), "float32")
        flow, target = (ops.reshape(planes[:, side], (-1, 8, 8, 12)) for side in (0, -1))
        drops = self.recipe.input_dropout
        for layer in self.chain:
            if layer.weights:
                if drops and self.recipe.dropout:
                    flow = keras.random.dropout(flow, self.recipe.dropout, seed=self.seeds)
                drops = True
            flow = layer(flow) if self.on_gpu else through(layer, flow, self.recipe.batch)
        if self.target_code:
            return ops.mean(ops.square(flow - self.target_code(target)))
        if self.recipe.name == "thesis":
            return ops.mean(ops.square(ops.sigmoid(flow) - target))
        return ops.mean(ops.binary_crossentropy(target, flow, from_logits=True))

    def augment(self, boards: Any) -> Any:
        """(batch, sides, 64) to the same. An input and its target change together."""
        batch, squares = self.recipe.batch, np.arange(64, dtype="int32")
        if self.recipe.flip_colours:
            flipped = ops.take(OTHER_COLOUR.astype("int32"), ops.take(boards, squares ^ 56, axis=2))
            boards = ops.where(np.arange(batch)[:, None, None] % 2 == 1, flipped, boards)
        for _ in range(self.recipe.random_squares):
            # Half of the draws miss the board.
            draw = keras.random.randint((batch, 1, 1), 0, 128 * 13, seed=self.seeds)
            square, piece = draw // 13, draw % 13
            stray_pawn = ops.logical_and(ops.equal(piece % 6, 1), (square + 8) % 64 < 16)
            boards = ops.where(ops.equal(squares, square), ops.where(stray_pawn, 0, piece), boards)
        return boards


def mask_noise(boards: Boards, chance: float, rng: np.random.Generator) -> Boards:
    """The thesis's AND mask: a square that it hits keeps one random plane, so one piece in 12."""
    noisy = boards.copy()
    for part in np.array_split(noisy, 1 + len(boards) // 100_000):
        part[rng.random(part.shape, np.float32) < chance * 11 / 12] = 0
    return noisy


def train(
    task: Task,
    examples: Examples,
    validation: Examples,
    recipe: Recipe,
    *,
    seed: int,
    device: str,
    label: str,
    points: int = CURVE_POINTS,
    stop: Callable[[Point], bool] = lambda _: False,
    checkpoints: Path | None = None,
) -> list[Point]:
    """Trains in place, and leaves the weights that did best on `validation`. Returns the curve."""
    recipe = recipe.sized(len(examples.inputs), on_gpu=device == "gpu")
    assert recipe.steps
    rng = np.random.default_rng(seed)
    if recipe.input_noise:
        examples = Examples(mask_noise(examples.inputs, recipe.input_noise, rng), examples.targets)
    task.prepare(examples.inputs)
    model = with_sigmoid(task.layers)

    def judge() -> Point:
        errors = board_errors(partial(predict, model), validation.inputs, validation.targets)
        return (summary := error_summary(*errors)) | {"loss": summary["mse_per_board"]}

    lesson = Lesson(
        Trainer(task, examples, recipe, seed, device),
        model,
        len(examples.inputs),
        judge,
        note="{discrete_mse:.3g} errors per validation board",
    )
    budget = Budget(recipe.steps, recipe.batch, recipe.rate, recipe.decay, recipe.name == "thesis")
    return fit(lesson, budget, Sitting(label, device, checkpoints), rng, points, stop)
