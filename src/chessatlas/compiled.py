"""The decorator for hot loops: Numba, with a cache that follows every kernel's source."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    # Numba misses edits to functions called from another file, and the bounds-check flag.
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        if b"kernel\ndef " in (source := path.read_bytes()):
            digest.update(source)
    return str(user_cache_path("chessatlas") / "numba" / digest.hexdigest()[:16])


numba.config.CACHE_DIR = _cache_folder()


# A kernel may not allocate, which spares it all reference counting.
_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(**_OPTIONS)(function))


def inline_kernel(function: Function) -> Function:
    """For what runs on every ply, where passing a position would cost more than the work."""
    return cast(Function, numba.njit(**_OPTIONS, forceinline=True)(function))


# Numba leaves the overflow of signed integers undefined, and its optimiser acts on that.


@inline_kernel
def wrapping_times(one: int, other: int) -> int:
    return int(np.int64(np.uint64(one) * np.uint64(other)))


@inline_kernel
def wrapping_minus(one: int, other: int) -> int:
    return int(np.int64(np.uint64(one) - np.uint64(other)))
