"""Starting quickly, since imports are most of the time of a small job or command."""

import atexit
import gc
import importlib
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Keras and TensorFlow import these where they find them, for parts that we do not use.
UNUSED = {"sklearn", "pandas", "matplotlib", "jax", "scipy.signal"}
OBJECTS_PER_COLLECTION = 50_000


def collect_seldom() -> None:
    """For our own processes. Imports make many objects and hardly any garbage."""
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Or all are searched once more, just before the process ends.


@contextmanager
def hiding(modules: set[str]) -> Iterator[None]:
    """Meanwhile, those that are not imported yet seem not to be installed."""
    hidden = modules - set(sys.modules)
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def import_keras() -> None:
    """Without what it does not need, and without TensorFlow's notices."""
    if "keras" in sys.modules:
        return
    # Or one process would take all of a GPU's memory.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if platform.machine() == "x86_64":  # TensorFlow uses it unasked only on the newest processors.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    errors = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    gc.disable()
    try:
        with hiding(UNUSED - {os.environ.get("KERAS_BACKEND")}):
            importlib.import_module("keras")
    finally:
        gc.freeze()
        gc.enable()
        os.dup2(errors, 2)
        os.close(errors)
