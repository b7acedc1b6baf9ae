"""The decorator for hot loops: Numba, with a cache that follows every kernel's source."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    # Numba misses edits to functions called from another file, and the bounds-check flag.
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        if b"@kernel" in (source := path.read_bytes()):
            digest.update(source)
    return str(user_cache_path("chessatlas") / "numba" / digest.hexdigest()[:16])


numba.config.CACHE_DIR = _cache_folder()


def kernel(function: Function) -> Function:
    """Compiles a function. It may not allocate, which spares it all reference counting."""
    options = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, numba.njit(**options)(function))
