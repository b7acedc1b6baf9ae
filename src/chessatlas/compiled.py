"""The decorator for hot loops: Numba, with a cache that follows all that a kernel imports."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_path

from chessatlas.project import read_source, sources

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _cache_folder(module: str) -> str:
    # Numba misses edits to what a kernel takes from another file, and the bounds-check flag.
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in sorted(sources(module.removeprefix("chessatlas."))):
        digest.update(read_source(path))
    return str(user_cache_path("chessatlas") / "numba" / digest.hexdigest()[:16])


def kernel(function: Function, **options: bool) -> Function:
    """A kernel may not allocate, which spares it all reference counting."""
    numba.config.CACHE_DIR = _cache_folder(function.__module__)
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False, **options)
    return cast(Function, compiler(function))


def inline_kernel(function: Function) -> Function:
    """For what runs on every ply, where passing a position would cost more than the work."""
    return kernel(function, forceinline=True)


# Numba leaves the overflow of signed integers undefined, and its optimiser acts on that.


@inline_kernel
def wrapping_times(one: int, other: int) -> int:
    return int(np.int64(np.uint64(one) * np.uint64(other)))


@inline_kernel
def wrapping_minus(one: int, other: int) -> int:
    return int(np.int64(np.uint64(one) - np.uint64(other)))
