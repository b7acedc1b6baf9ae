"""The optimiser of the `fast` recipe."""

from typing import Any

import keras
from keras import ops

MOMENTUM, SQUARE_MOMENTUM = 0.9, 0.99
BIAS_RATE = 0.25
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5


class Muon(keras.optimizers.Optimizer):  # type: ignore[misc]
    """Muon (Jordan et al., 2024) for kernels, and Adam for biases.

    Each kernel moves along its momentum with all singular values brought near 1, so that rare
    pieces are learned about as soon as common ones. Keras's own `Muon` does that for dense
    layers only, and hands convolutions to AdamW.
    """

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        self.means, self.squares = self.add_optimizer_variables(variables, ["mean", "square"])

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        mean = MOMENTUM * self.means[index] + (1 - MOMENTUM) * gradient
        self.assign(self.means[index], mean)
        if len(variable.shape) > 1:
            ahead = ops.reshape(
                MOMENTUM * mean + (1 - MOMENTUM) * gradient, (-1, variable.shape[-1])
            )
            step = ops.reshape(orthogonalise(ahead), variable.shape)
        else:
            square = SQUARE_MOMENTUM * self.squares[index] + (1 - SQUARE_MOMENTUM) * gradient**2
            self.assign(self.squares[index], square)
            step = BIAS_RATE * mean / (ops.sqrt(square) + 1e-12)
        self.assign_sub(variable, learning_rate * step)


def orthogonalise(matrix: Any) -> Any:
    """The same singular vectors, with singular values between about 0.7 and 1.2."""
    if matrix.shape[0] < matrix.shape[1]:
        return ops.transpose(orthogonalise(ops.transpose(matrix)))
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (ops.sqrt(ops.sum(matrix * matrix)) + 1e-20)
    for _ in range(ITERATIONS):
        gram = ops.matmul(ops.transpose(matrix), matrix)
        matrix = a * matrix + ops.matmul(matrix, b * gram + c * ops.matmul(gram, gram))
    return matrix
