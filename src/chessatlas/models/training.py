"""The training loop for every network here. It needs only Keras, a back end and NumPy."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import keras
import numpy as np
from keras import ops

from chessatlas.board.planes import OTHER_COLOUR, Boards
from chessatlas.errors import UserError
from chessatlas.models.autoencoder import predict
from chessatlas.models.build import Layers, autoencoder_layers, stack, with_sigmoid
from chessatlas.models.layout import Layout
from chessatlas.models.motif import fit_prototypes
from chessatlas.models.muon import Muon
from chessatlas.models.network import board_errors, error_summary
from chessatlas.models.recipe import Recipe
from chessatlas.progress import Progress

CURVE_POINTS = 20
WARM_UP = 0.05
STEPS_PER_CALL = 10

Point = dict[str, float]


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


class Trainer(keras.Model):  # type: ignore[misc]
    """Keeps the boards on the device, at 64 bytes each, and is fed only their indices."""

    def __init__(self, task: Task, examples: Examples, recipe: Recipe, seed: int) -> None:
        super().__init__(name="trainer")
        self.recipe, self.seeds = recipe, keras.random.SeedGenerator(seed)
        self.chain = task.match_code[0] if task.match_code else task.layers
        self.target_code = stack(task.match_code[1]) if task.match_code else None
        sides = [examples.inputs, examples.targets][: 1 + (examples.targets is not examples.inputs)]
        self.boards = keras.Variable(np.stack(sides, 1), dtype="uint8", trainable=False)
        self.built = True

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
            flow = layer(flow)
        if self.target_code:
            return ops.mean(ops.square(flow - self.target_code(target)))
        if self.recipe.name == "thesis":
            return ops.mean(ops.square(ops.sigmoid(flow) - target))
        return ops.mean(ops.binary_crossentropy(target, flow, from_logits=True))

    def compute_loss(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        return y_pred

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


def _optimizer(recipe: Recipe, steps: int) -> keras.Optimizer:
    if recipe.name == "thesis":
        optimizer = keras.optimizers.Nadam(recipe.rate, weight_decay=recipe.decay or None)
    else:
        optimizer = Muon(_RiseAndFall(recipe.rate, steps), weight_decay=recipe.decay or None)
    optimizer.exclude_from_weight_decay(var_names=["bias"])
    return optimizer


class _RiseAndFall(keras.optimizers.schedules.LearningRateSchedule):  # type: ignore[misc]
    def __init__(self, peak: float, steps: int) -> None:
        self.peak, self.steps = peak, steps

    def __call__(self, step: Any) -> Any:
        done = (ops.cast(step, "float32") + 0.5) / self.steps
        return self.peak * ops.minimum(done / WARM_UP, (1 - done) / (1 - WARM_UP))


def mask_noise(boards: Boards, chance: float, rng: np.random.Generator) -> Boards:
    """The thesis's AND mask: a square that it hits keeps one random plane, so one piece in 12."""
    noisy = boards.copy()
    for part in np.array_split(noisy, 1 + len(boards) // 100_000):
        part[rng.random(part.shape, np.float32) < chance * 11 / 12] = 0
    return noisy


def _shuffled(count: int, sizes: list[int], rng: np.random.Generator) -> Iterator[Any]:
    """Runs of indices of these sizes, through one epoch after another."""
    queue = np.empty(0, np.int32)
    for size in sizes:
        epochs = [rng.permutation(count) for _ in range(-((len(queue) - size) // count))]
        run, queue = np.split(np.concatenate([queue, *epochs], dtype=np.int32), [size])
        yield run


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
) -> list[Point]:
    """Trains in place, and leaves the weights that did best on `validation`. Returns the curve."""
    recipe = recipe.sized(len(examples.inputs), on_gpu=device == "gpu")
    assert recipe.steps
    rng = np.random.default_rng(seed)
    if recipe.input_noise:
        examples = Examples(mask_noise(examples.inputs, recipe.input_noise, rng), examples.targets)
    task.prepare(examples.inputs)
    model = with_sigmoid(task.layers)
    trainer = Trainer(task, examples, recipe, seed)
    # XLA is slower than oneDNN on the CPU.
    compiled = device == "gpu" or keras.backend.backend() == "jax"
    optimizer = _optimizer(recipe, recipe.steps)
    trainer.compile(optimizer, jit_compile=compiled, steps_per_execution=STEPS_PER_CALL)

    ends = np.unique(np.linspace(0, recipe.steps, points + 1).round().astype(int))
    sizes = (np.diff(ends) * recipe.batch).tolist()
    progress = Progress(label, recipe.steps)
    report = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda batch, logs: progress.update(STEPS_PER_CALL)
    )
    curve: list[Point] = []
    best, seconds = model.get_weights(), 0.0
    for step, indices in zip(
        ends[1:].tolist(), _shuffled(len(examples.inputs), sizes, rng), strict=True
    ):
        started = time.perf_counter()
        trainer.fit(indices, batch_size=recipe.batch, shuffle=False, verbose=0, callbacks=[report])
        seconds += time.perf_counter() - started
        errors = board_errors(partial(predict, model), validation.inputs, validation.targets)
        point = {"step": step, "positions": step * recipe.batch, "seconds": seconds}
        curve.append(point := point | error_summary(*errors))
        if not np.isfinite(point["mse_per_board"]):
            raise UserError(f"{label}: the loss diverged by step {step}. Lower the recipe's rate.")
        if point is best_point(curve):
            best = model.get_weights()
        progress.reach(step, f", {point['discrete_mse']:.3g} errors per validation board")
        if stop(point):
            break
    model.set_weights(best)
    return curve


def best_point(curve: list[Point]) -> Point:
    return min(curve, key=lambda point: point["mse_per_board"])
