"""Choosing between the CPU and a GPU."""

import keras

from chessatlas.errors import UserError
from chessatlas.hardware import has_nvidia_card
from chessatlas.progress import say

CUDA_HINT = "Install TensorFlow's CUDA build with `pip install '.[cuda]'`, and check the driver."


def choose_device(wanted: str) -> str:
    """`cpu` or `gpu`, for the setting `auto`, `cpu` or `gpu`."""
    if wanted == "cpu":
        return "cpu"
    if any(name.startswith(("gpu", "cuda")) for name in keras.distribution.list_devices()):
        return "gpu"
    if wanted == "gpu":
        cause = (
            f"the NVIDIA card is not usable. {CUDA_HINT}" if has_nvidia_card() else "there is none."
        )
        raise UserError(f"device=gpu asks for a GPU, but {cause} device=auto uses the CPU.")
    if has_nvidia_card():
        say(f"WARNING: THE NVIDIA CARD IS NOT USABLE, so training runs on the CPU. {CUDA_HINT}")
    return "cpu"
