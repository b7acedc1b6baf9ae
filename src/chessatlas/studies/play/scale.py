"""Between an engine's centipawns and a network's value, which runs from -1 to 1."""

import math
from typing import Any

import numpy as np

CENTIPAWNS = 400
SUREST = 0.999


def to_value(centipawns: Any) -> Any:
    return np.tanh(centipawns / CENTIPAWNS)


def trust(clocks: Any) -> Any:
    """A lead fades as the fifty moves run out, so that the side ahead makes progress."""
    return 1 - np.minimum(clocks, 100) / 200


def to_centipawns(value: float) -> int:
    return round(CENTIPAWNS * math.atanh(max(-SUREST, min(SUREST, value))))
