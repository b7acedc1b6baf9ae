"""Convolutions as matrix products, which a processor trains sooner on maps as small as ours."""

from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.lib.stride_tricks import sliding_window_view


def through(layer: Any, flow: Any, batch: int) -> Any:
    """What `layer(flow)` gives. Its convolutions must have neither strides nor padding."""
    is_convolution = isinstance(layer, keras.layers.Conv2D | keras.layers.Conv2DTranspose)
    if not is_convolution or layer.kernel_size == (1, 1):  # That is one product already.
        return layer(flow)
    _, ranks, files, features = layer.compute_output_shape(flow.shape)
    squares = ops.reshape(flow, (-1, flow.shape[-1]))
    kernel = ops.reshape(layer.kernel, (-1, layer.kernel.shape[-1]))
    if isinstance(layer, keras.layers.Conv2D):
        windows = ops.take(squares, _windows((batch, *flow.shape[1:3]), layer.kernel_size), axis=0)
        sums = ops.reshape(windows, (-1, kernel.shape[0])) @ kernel
    else:
        shares = ops.reshape(squares @ ops.transpose(kernel), (-1, features))
        places = _windows((batch, ranks, files), layer.kernel_size)
        sums = ops.segment_sum(shares, places, batch * ranks * files)
    return layer.activation(ops.reshape(sums + layer.bias, (batch, ranks, files, features)))


def _windows(shape: tuple[int, ...], size: tuple[int, int]) -> Any:
    """The squares of one window after another, counted through all boards."""
    squares = np.arange(np.prod(shape), dtype="int32").reshape(shape)
    return sliding_window_view(squares, size, (1, 2)).ravel()
