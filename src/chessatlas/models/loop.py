"""The training loop for every network here: in stages, with a checkpoint after each."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from chessatlas import files
from chessatlas.errors import UserError
from chessatlas.models.muon import Muon
from chessatlas.progress import Progress, say

WARM_UP = 0.05
STEPS_PER_CALL = 10

Point = dict[str, float]


class Objective(keras.Model):  # type: ignore[misc]
    """A model whose `call` gives the loss of a batch."""

    def __init__(self) -> None:
        super().__init__(name="objective")
        self.built = True

    def compute_loss(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        return y_pred


@dataclass(frozen=True)
class Lesson:
    objective: Objective
    network: keras.Model
    """It shares its weights with the objective."""
    examples: int
    judge: Callable[[], Point]
    """Measures the network on validation data. The stage with the lowest `loss` is kept."""
    note: str
    """A format for the judge's measures."""
    feed: Callable[[int, NDArray[np.int32]], Any] = lambda stage, indices: indices
    """From a stage's number and examples to the objective's input."""


@dataclass(frozen=True)
class Budget:
    steps: int
    batch: int
    rate: float
    decay: float = 0.0
    nadam: bool = False
    """At a constant rate, as in the thesis. Otherwise Muon, with a rate that rises and falls."""

    def optimizer(self) -> keras.Optimizer:
        decay = self.decay or None
        if self.nadam:
            optimizer = keras.optimizers.Nadam(self.rate, weight_decay=decay)
        else:
            optimizer = Muon(_RiseAndFall(self.rate, self.steps), weight_decay=decay)
        optimizer.exclude_from_weight_decay(var_names=["bias"])
        return optimizer


@dataclass(frozen=True)
class Sitting:
    """Where one training takes place."""

    label: str
    device: str
    checkpoints: Path | None
    """A folder that only this job uses, and only with these settings."""

    @property
    def checkpoint(self) -> Path | None:
        name = f"{self.label} {self.device}"
        return self.checkpoints and files.checkpoint(self.checkpoints, name, ".npz")


class _RiseAndFall(keras.optimizers.schedules.LearningRateSchedule):  # type: ignore[misc]
    def __init__(self, peak: float, steps: int) -> None:
        self.peak, self.steps = peak, steps

    def __call__(self, step: Any) -> Any:
        done = (ops.cast(step, "float32") + 0.5) / self.steps
        return self.peak * ops.minimum(done / WARM_UP, (1 - done) / (1 - WARM_UP))


def _shuffled(count: int, sizes: list[int], rng: np.random.Generator) -> Iterator[Any]:
    """Runs of indices of these sizes, through one epoch after another."""
    queue = np.empty(0, np.int32)
    for size in sizes:
        epochs = [rng.permutation(count) for _ in range(-((len(queue) - size) // count))]
        run, queue = np.split(np.concatenate([queue, *epochs], dtype=np.int32), [size])
        yield run


def _train_on(objective: Objective, inputs: Any, batch: int, report: Any) -> None:
    given = {"x": inputs, "batch_size": batch}
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        # Keras would autotune. That thread can miss its call to stop, and holds us up to a minute.
        options = tf.data.Options()
        options.autotune.enabled = False
        options.experimental_optimization.apply_default_optimizations = False
        batches = keras.tree.map_structure(lambda x: x.reshape(-1, batch, *x.shape[1:]), inputs)
        given = {"x": tf.data.Dataset.from_tensor_slices((batches,)).with_options(options)}
    objective.fit(**given, shuffle=False, verbose=0, callbacks=[report])


def fit(
    lesson: Lesson,
    budget: Budget,
    sitting: Sitting,
    rng: np.random.Generator,
    stages: int | Sequence[int],
    stop: Callable[[Point], bool] = lambda _: False,
) -> list[Point]:
    """Trains in place, and leaves the best stage's weights. Returns a point for each stage.

    `stages` is their number, or the steps at which they end.
    """
    objective, network, optimizer = lesson.objective, lesson.network, budget.optimizer()
    # XLA is slower than oneDNN on the CPU.
    compiled = sitting.device == "gpu" or keras.backend.backend() == "jax"
    objective.compile(optimizer, jit_compile=compiled, steps_per_execution=STEPS_PER_CALL)
    optimizer.build(objective.trainable_variables)
    state = [v for v in (*objective.variables, *optimizer.variables) if v.dtype != "uint8"]
    curve: list[Point] = []
    best, checkpoint = network.get_weights(), sitting.checkpoint
    if checkpoint and checkpoint.exists():
        curve, best = _restore(checkpoint, state)
        say(f"{sitting.label}: going on from step {curve[-1]['step']:,}.")

    marks = np.linspace(0, budget.steps, stages + 1) if isinstance(stages, int) else [0, *stages]
    ends = np.unique(np.round(marks).astype(int))
    runs = _shuffled(lesson.examples, (np.diff(ends) * budget.batch).tolist(), rng)
    progress = Progress(sitting.label, budget.steps)
    report = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda batch, logs: progress.update(STEPS_PER_CALL)
    )
    for stage, (step, indices) in enumerate(zip(ends[1:].tolist(), runs, strict=True)):
        if stage == len(curve):
            started = time.perf_counter() - (curve[-1]["seconds"] if curve else 0)
            _train_on(objective, lesson.feed(stage, indices), budget.batch, report)
            point = {"step": step, "positions": step * budget.batch}
            curve.append(point | {"seconds": time.perf_counter() - started} | lesson.judge())
            if not np.isfinite(curve[-1]["loss"]):
                raise UserError(f"{sitting.label}: the loss diverged by step {step}. Lower `rate`.")
            if curve[-1] is best_point(curve):
                best = network.get_weights()
            if checkpoint:
                _store(checkpoint, state, curve, best)
        progress.reach(step, ", " + lesson.note.format(**curve[stage]))
        if stop(curve[stage]):
            break
    network.set_weights(best)
    return curve


def best_point(curve: list[Point]) -> Point:
    return min(curve, key=lambda point: point["loss"])


def without_clock(curve: list[Point]) -> list[Point]:
    """So that two runs with one seed write the same file."""
    return [{key: value for key, value in point.items() if key != "seconds"} for point in curve]


def _store(path: Path, state: list[Any], curve: list[Point], best: list[Any]) -> None:
    with files.replacing(path) as scratch:
        np.savez(scratch, json.dumps(curve), *(variable.numpy() for variable in state), *best)


def _restore(path: Path, state: list[Any]) -> tuple[list[Point], list[Any]]:
    with np.load(path) as stored:
        curve, *arrays = stored.values()
    for variable, value in zip(state, arrays, strict=False):
        variable.assign(value)
    return json.loads(str(curve)), arrays[len(state) :]
