"""`pupil`'s network: one trunk of attention and convolutions, with a policy and a value."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from chessatlas.board.leela import INPUT, POLICY_MOVES
from chessatlas.board.position import KNIGHT
from chessatlas.models.layout import Layout
from chessatlas.settings.play import PolicySettings
from chessatlas.studies.play.training.turns import NO_CHOICE, SEEN_PLANES

HEAD_WIDTH = 16
OFFSET_GAIN = 4.0  # The offsets' biases have far to go, and the optimiser takes small steps.
PIECE_PLANES = 12
EXACT_LAYERS = ("steps", "policy", "value_means", "value_hidden", "value")
MASKED = -1e9  # The logit of a choice that is not there.

_RANKS, _FILES = np.divmod(np.arange(64), 8)
_OFFSETS = 15 * (_RANKS - _RANKS[:, None] + 7) + _FILES - _FILES[:, None] + 7


@keras.saving.register_keras_serializable("chessatlas")
class Places(keras.Layer):  # type: ignore[misc]
    """Adds a learned vector to each square."""

    def build(self, shape: Any) -> None:
        self.bias = self.add_weight((64 * shape[-1],), "zeros", name="bias")

    def call(self, flow: Any) -> Any:
        return flow + ops.reshape(self.bias, (8, 8, -1))


@keras.saving.register_keras_serializable("chessatlas")
class Attention(keras.Layer):  # type: ignore[misc]
    """Each square reads from all 64. Each head has a bias for every offset between two squares.

    Takes queries, keys and values, each (N, 8, 8, heads * HEAD_WIDTH).
    """

    def build(self, shapes: Any) -> None:
        self.heads = shapes[0][-1] // HEAD_WIDTH
        self.bias = self.add_weight((self.heads * 15 * 15,), "zeros", name="bias")

    def call(self, inputs: Any) -> Any:
        queries, keys, values = (ops.reshape(x, (-1, 64, self.heads, HEAD_WIDTH)) for x in inputs)
        queries = ops.transpose(queries * HEAD_WIDTH**-0.5, (0, 2, 1, 3))
        bias = ops.take(ops.reshape(self.bias, (self.heads, -1)), _OFFSETS, axis=1)
        logits = ops.matmul(queries, ops.transpose(keys, (0, 2, 3, 1))) + OFFSET_GAIN * bias
        read = ops.matmul(ops.softmax(logits), ops.transpose(values, (0, 2, 1, 3)))
        return ops.reshape(ops.transpose(read, (0, 2, 1, 3)), (-1, 8, 8, self.heads * HEAD_WIDTH))


@keras.saving.register_keras_serializable("chessatlas")
class MoveLogits(keras.Layer):  # type: ignore[misc]
    """Leela's policy from (N, 64, 64) `[target, origin]` logits and (N, 64, 3) for promotions."""

    def call(self, inputs: Any) -> Any:
        steps, promotions = (ops.reshape(x, (-1, 64 * x.shape[-1])) for x in inputs)
        promoting = POLICY_MOVES[POLICY_MOVES >> 12 > 0].astype(np.int32)
        places = 3 * (promoting >> 6 & 63) + (promoting >> 12) - KNIGHT - 1
        plain = len(POLICY_MOVES) - len(promoting)
        extra = ops.pad(ops.take(promotions, places, axis=1), ((0, 0), (plain, 0)))
        return ops.take(steps, POLICY_MOVES.astype(np.int32) % 4096, axis=1) + extra


def _convolution(features: int, kernel: Any, name: str) -> Any:
    return layers.Conv2D(
        features,
        kernel,
        padding="same",
        activation="relu",
        kernel_initializer="he_normal",
        name=name,
    )


def _block(flow: Any, width: int, number: int) -> Any:
    # Both branches start from zero, so that a deep network trains without normalisation.
    inner = max(1, width // HEAD_WIDTH) * HEAD_WIDTH
    read = Attention()([layers.Dense(inner, use_bias=False)(flow) for _ in range(3)])
    flow = layers.Add()([flow, layers.Dense(width, kernel_initializer="zeros")(read)])
    near = _convolution(width, 3, f"near{number}")(flow)
    change = layers.Dense(width, kernel_initializer="zeros")(near)
    return layers.Add(name=f"block{number}")([flow, change])


def _policy(flow: Any, width: int) -> Any:
    squares = layers.Dense(2 * width, "relu")(layers.Reshape((64, width))(flow))
    targets, origins = layers.Dense(width)(squares), layers.Dense(width)(squares)
    steps = layers.Dot(2, name="steps")([targets, layers.Rescaling(width**-0.5)(origins)])
    return MoveLogits(name="policy")([steps, layers.Dense(3)(squares)])


def _value(flow: Any, width: int) -> Any:
    # A mean over the squares, and not a dense layer, which would sooner learn games by heart.
    squares = layers.Dense(width, "relu", name="value_squares")(flow)
    means = layers.GlobalAveragePooling2D(name="value_means")(squares)
    hidden = layers.Dense(2 * width, "relu", name="value_hidden")(means)
    return layers.Dense(1, "tanh", kernel_initializer="zeros", name="value")(hidden)


def new_network(size: PolicySettings, value_width: int, encoder: Layout, seed: int) -> keras.Model:
    """Leela's (N, 112, 8, 8) planes to (N, 1858) logits and (N, 1) values.

    Its stem is shaped like the convolutions of `encoder`, so that it can start from those.
    """
    keras.utils.set_random_seed(seed)
    planes = keras.Input(INPUT, name="planes")
    seen = layers.Permute((2, 3, 1), name="seen")(ops.take(planes, SEEN_PLANES, axis=1))
    # The clock is the last of the planes seen, and counts to 100.
    scaled = layers.Rescaling([1.0] * (len(SEEN_PLANES) - 1) + [0.02])(seen)
    flow = seen[..., :PIECE_PLANES]
    for depth, layer in enumerate(encoder.convolutions, 1):
        flow = _convolution(layer.features, layer.kernel, f"stem{depth}")(flow)
    flow = Places()(layers.Dense(size.width)(layers.Concatenate()([flow, scaled])))
    for number in range(1, size.blocks + 1):
        flow = _block(flow, size.width, number)
    return keras.Model(planes, [_policy(flow, size.width), _value(flow, value_width)])


def load_keras(path: Path) -> keras.Model:
    """Importing this module is what makes its layers known to Keras."""
    return keras.saving.load_model(path)


def for_training(network: keras.Model, half: bool, device: str) -> keras.Model:
    """With `half` or a GPU, a copy that computes in 16 bits, but for the ends of its heads."""
    if not half and device != "gpu":
        return network

    def copy(layer: Any) -> Any:
        is_exact = layer.name in EXACT_LAYERS or not isinstance(layer, keras.Layer)
        config = layer.get_config() | ({} if is_exact else {"dtype": "mixed_bfloat16"})
        return type(layer).from_config(config)

    quick = keras.models.clone_model(network, clone_function=copy)
    quick.set_weights(network.get_weights())
    return quick


def on_bitboards(network: keras.Model) -> keras.Model:
    """The same weights, from what `turns.packed` gives to logits and (N,) values."""
    trunk = keras.Model(network.get_layer("seen").output, network.outputs)
    packed = keras.Input((len(SEEN_PLANES), 8), dtype="uint8")
    ranks = ops.cast(ops.transpose(packed, (0, 2, 1)), "int32")[:, :, None]
    bits = ops.bitwise_and(ops.right_shift(ranks, np.arange(8, dtype=np.int32)[:, None]), 1)
    clock = ranks[:, :1, :, -1:] + np.zeros((8, 8, 1), np.int32)
    logits, values = trunk(ops.cast(ops.concatenate([bits[..., :-1], clock], -1), "float32"))
    return keras.Model([packed], [logits, values[:, 0]])


def on_turns(network: keras.Model) -> keras.Model:
    """The same weights, from turns' planes and choices to log-probabilities and values."""
    player = on_bitboards(network)
    choices = keras.Input((None,), dtype="int16")
    logits, values = player.outputs
    chosen = ops.take_along_axis(logits, ops.maximum(ops.cast(choices, "int32"), 0), axis=1)
    legal = ops.log_softmax(ops.where(ops.equal(choices, NO_CHOICE), MASKED, chosen))
    return keras.Model([*player.inputs, choices], [legal, values])


def predict(model: keras.Model, *inputs: Any, batch: int = 256) -> Any:
    """Every batch is filled to one size, since XLA compiles again for each size that it meets."""
    count = len(inputs[0])
    rows = np.arange(count + -count % batch).reshape(-1, batch) % count
    parts = [model.predict_on_batch([x[some] for x in inputs]) for some in rows]
    return keras.tree.map_structure(lambda *outputs: np.concatenate(outputs)[:count], *parts)
