"""The policy and value networks, in plain Keras layers."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from chessatlas.board.planes import Boards, Floats
from chessatlas.models.layout import Layout
from chessatlas.studies.play.encoding import (
    CODE_PLANES,
    INPUT,
    PROMOTION_LOGITS,
    SQUARE_PLANES,
    Evaluate,
    Moves,
)
from chessatlas.studies.play.settings import PolicySettings


def _convolution(features: int, kernel: Any, name: str, **options: Any) -> Any:
    options = {"activation": "relu", "kernel_initializer": "he_normal"} | options
    return layers.Conv2D(features, kernel, padding="same", name=name, **options)


def policy_network(
    size: PolicySettings, encoder: Layout, seed: int, precision: str = "float32"
) -> keras.Model:
    """Planes to logits, indexed `[target, origin]`. Its stem is shaped like `encoder`."""
    keras.utils.set_random_seed(seed)
    keras.config.set_dtype_policy(precision)
    flow = planes = keras.Input(INPUT, name="planes")
    for depth, layer in enumerate(encoder.convolutions, 1):
        flow = _convolution(layer.features, layer.kernel, f"stem{depth}")(flow)
    flow = _convolution(size.width, 1, "entry")(layers.Concatenate()([flow, planes]))
    for block in range(1, size.blocks + 1):
        inner = _convolution(size.width, 3, f"inner{block}")(flow)
        # From zero, so that a deep network trains without normalisation.
        outer = _convolution(
            size.width, 3, f"outer{block}", activation=None, kernel_initializer="zeros"
        )
        flow = layers.ReLU(name=f"block{block}")(layers.Add()([flow, outer(inner)]))
    squares = layers.Dense(2 * size.width, "relu", name="head")(layers.Reshape((64, -1))(flow))
    ends = [layers.Dense(size.width, name=end)(squares) for end in ("target", "origin")]
    logits = layers.Rescaling(size.width**-0.5, name="logits")(layers.Dot(2)(ends))
    keras.config.set_dtype_policy("float32")
    return keras.Model(planes, logits)


def value_network(width: int, seed: int) -> keras.Model:
    """Planes to the mover's expected outcome, from -1 to 1."""
    keras.utils.set_random_seed(seed)
    flow = planes = keras.Input(INPUT, name="planes")
    for depth in (1, 2, 3):
        flow = _convolution(width, 3, f"convolution{depth}")(flow)
    # A sum over the squares, and not a dense layer, which would sooner learn games by heart.
    means = layers.GlobalAveragePooling2D()(layers.Concatenate()([flow, planes]))
    value = layers.Dense(1, "tanh", kernel_initializer="zeros")(layers.Rescaling(16.0)(means))
    return keras.Model(planes, value)


def on_views(value: keras.Model) -> keras.Model:
    """The same weights, from views to values (N,)."""
    views = keras.Input((64,), dtype="uint8")
    return keras.Model([views], value(_planes(views))[:, 0])


def on_turns(policy: keras.Model) -> keras.Model:
    """The same weights, from turns' views and choices to the choices' log-probabilities."""
    views, choices = keras.Input((64,), dtype="uint8"), keras.Input((None,), dtype="int16")
    logits = ops.reshape(ops.cast(policy(_planes(views)), "float32"), (-1, 4096))
    moves = ops.cast(choices, "int32")
    chosen = ops.take_along_axis(logits, moves % 4096, axis=1)
    chosen += ops.take(PROMOTION_LOGITS, moves // 4096)
    return keras.Model([views, choices], ops.log_softmax(chosen))


def _planes(views: Any) -> Any:
    planes = ops.take(CODE_PLANES, ops.cast(views, "int32"), axis=0) + SQUARE_PLANES
    return ops.reshape(planes, (-1, *INPUT))


def evaluator(policy: keras.Model, value: keras.Model | None = None) -> Evaluate:
    """Asks both networks in one call. Without a value network, all values are 0."""
    chooser = on_turns(policy)
    views = chooser.inputs[0]
    values = on_views(value)([views]) if value else ops.zeros_like(views[:, 0], "float32")
    both = keras.Model(chooser.inputs, [chooser.output, values])

    def evaluate(views: Boards, choices: Moves) -> tuple[Floats, Floats]:
        logits, values = both.predict_on_batch([views, choices])
        return logits, values

    return evaluate


def predict(model: keras.Model, *inputs: Any, batch: int = 256) -> Any:
    starts = range(0, len(inputs[0]), batch)
    parts = [model.predict_on_batch([x[at : at + batch] for x in inputs]) for at in starts]
    return np.concatenate(parts)
