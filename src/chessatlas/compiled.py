"""The decorator for hot loops: Numba, with a cache that follows all that a kernel imports."""

import hashlib
import importlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import InTreeCacheLocator
from platformdirs import user_cache_path

from chessatlas.project import read_source, sources
from chessatlas.startup import hiding

# Numba would import much of SciPy, only to see whether `np.correlate` can use BLAS.
with hiding({"scipy.linalg.cython_blas"}):
    importlib.import_module("numba.np.arraymath")

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _cache_folder(module: str) -> str:
    # Numba misses edits to what a kernel takes from another file, and the bounds-check flag.
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in sorted(sources(module.removeprefix("chessatlas."))):
        digest.update(read_source(path))
    return str(user_cache_path("chessatlas") / "numba" / digest.hexdigest()[:16])


class ByContent(InTreeCacheLocator):  # type: ignore[misc]
    """Where a kernel is cached does not depend on where its file is, so copies share the work."""

    def __init__(self, function: Function, file: str) -> None:
        super().__init__(function, file)
        self.folder = _cache_folder(function.__module__)

    def get_cache_path(self) -> str:
        return self.folder


def kernel(function: Function, **options: bool) -> Function:
    """A kernel may not allocate, which spares it all reference counting."""
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False, **options)
    usual = numba.config.CACHE_LOCATOR_CLASSES
    # The second serves where the user's cache folder cannot be written.
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.ByContent,InTreeCacheLocator"
    try:
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual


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
