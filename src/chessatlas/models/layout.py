"""The thesis's notation for a symmetric autoencoder (3.1.1)."""

import re
from dataclasses import dataclass
from itertools import takewhile

from chessatlas.errors import UserError

ACTIVATIONS = ("relu", "sigmoid", "tanh", "linear")
MAX_FEATURES = 8192
MAX_LAYERS = 16
MOTIF_VIEWS = 16

Shape = tuple[int, int, int]


@dataclass(frozen=True)
class Layer:
    kernel: tuple[int, int] | None
    """None for a dense layer."""
    features: int


@dataclass(frozen=True)
class Layout:
    """The encoder's layers. The decoder mirrors them, and always ends in a sigmoid.

    >>> Layout.parse("3x3-60|2x2-90|250|relu_sigmoid").shapes
    [(8, 8, 12), (6, 6, 60), (5, 5, 90), (1, 1, 250)]
    """

    layers: tuple[Layer, ...]
    hidden: str
    """The activation of every layer but the last of the encoder and of the decoder."""
    code: str
    """The activation of the encoder's last layer."""
    quantised: bool = False
    """For `motifs-N`, which is not the thesis's: see `motif.py`."""

    @classmethod
    def parse(cls, text: str) -> "Layout":
        if motifs := re.fullmatch(r"\s*motifs-([1-9]\d{0,8})\s*", text):
            layer = _parse_layer(str(int(motifs[1]) * MOTIF_VIEWS), text)
            return cls((layer,), "linear", "linear", quantised=True)
        *parts, ending = "".join(text.split()).lower().replace("×", "x").split("|")
        activations = ending.removeprefix("_").split("_")
        if not 0 < len(parts) <= MAX_LAYERS or len(activations) != 2:
            raise UserError(
                f"{text!r} should be 1 to {MAX_LAYERS} layers and then two activations, "
                "such as 3x3-60|2x2-90|250|relu_sigmoid."
            )
        for name in set(activations) - set(ACTIVATIONS):
            raise UserError(f"{name!r} in {text!r} is not one of {', '.join(ACTIVATIONS)}.")
        hidden, code = activations
        layout = cls(tuple(_parse_layer(part, text) for part in parts), hidden, code)
        for part, (height, width, _), after in zip(
            parts, layout.shapes, layout.shapes[1:], strict=False
        ):
            if min(after) < 1:
                raise UserError(
                    f"{text!r} does not fit the board: the layers before {part} leave only "
                    f"{height}x{width} squares for it."
                )
        return layout

    @property
    def shapes(self) -> list[Shape]:
        """Height, width and features of the board, and then of each encoder layer."""
        shapes = [(8, 8, 12)]
        for layer in self.layers:
            height, width, _ = shapes[-1]
            ranks, files = layer.kernel or (height, width)
            shapes.append((height - ranks + 1, width - files + 1, layer.features))
        return shapes

    @property
    def convolutions(self) -> list[Layer]:
        """The layers before the first dense one."""
        return list(takewhile(lambda layer: layer.kernel, self.layers))

    def up_to(self, depth: int) -> "Layout":
        """The shallower autoencoder whose code is this one's inner layer number `depth`."""
        return Layout(self.layers[:depth], self.hidden, self.hidden)


def _parse_layer(part: str, text: str) -> Layer:
    found = re.fullmatch(r"(?:([1-9]\d?)x([1-9]\d?)-)?([1-9]\d{0,8})", part)
    if not found:
        raise UserError(f"{part!r} in {text!r} should be a layer, such as 3x3-60 or 250.")
    if int(found[3]) > MAX_FEATURES:
        raise UserError(f"{part!r} in {text!r} is past the limit of {MAX_FEATURES} features.")
    return Layer((int(found[1]), int(found[2])) if found[1] else None, int(found[3]))
