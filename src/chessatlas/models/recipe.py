"""How a network is trained."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    """`config/defaults.yaml` says what each value means."""

    name: Literal["fast", "thesis"]
    steps: int | None
    batch: int
    gpu_batch: int
    rate: float
    decay: float
    flip_colours: bool
    random_squares: int
    dropout: float
    input_dropout: bool
    input_noise: float
    epochs: int = 1

    def sized(self, boards: int, on_gpu: bool) -> "Recipe":
        """With the batch and the number of steps fixed for this training set and device."""
        batch = self.gpu_batch if on_gpu else self.batch
        return replace(self, batch=batch, steps=self.steps or max(1, self.epochs * boards // batch))
