"""Runs one job: calls a plain function with the rule's inputs, outputs and parameters."""

import importlib
import inspect
import json
import logging
import os
import resource
import shutil
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from chessatlas.errors import UserError
from chessatlas.files import digest, write_json
from chessatlas.pipeline import failure
from chessatlas.pipeline.folder import hold_lock
from chessatlas.progress import LOG, say
from chessatlas.project import read_source, sources
from chessatlas.startup import import_keras

CHECKPOINTS = Path("cache/checkpoints")


def run_job(
    rule: str,
    wildcards: dict[str, str],
    values: dict[str, Any],
    inputs: list[Path],
    log: Path,
    threads: int,
    gpus: int,
) -> None:
    """`values["task"]` names the function. It is given the values that it has parameters for."""
    started = time.monotonic()
    hold_lock(Path(), first=False)
    _log_to(log)
    os.environ.update(TF_NUM_INTRAOP_THREADS=str(threads), TF_NUM_INTEROP_THREADS="1")
    if not gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    try:
        with _checkpoints(log, wildcards | values, inputs) as checkpoints:
            _call(
                values["task"][0],
                wildcards | values | {"checkpoints": checkpoints, "threads": threads},
            )
        write_json(
            log.with_suffix(".json"), {"rule": rule, "wildcards": wildcards} | _usage(started)
        )
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        with suppress(OSError):
            traceback.print_exc()
        if isinstance(error, UserError):
            failure.leave(Path(), str(error))
        elif failure.is_full_disk(Path(), str(error)):
            failure.leave(Path(), failure.FULL_DISK)
        else:
            say(traceback.format_exc())
        sys.exit(1)


def _usage(started: float) -> dict[str, float]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "seconds": time.monotonic() - started,
        "peak_mb": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }


@contextmanager
def _checkpoints(log: Path, values: dict[str, Any], inputs: list[Path]) -> Iterator[Path]:
    """A folder that outlives a stopped job, as long as its code, settings and inputs stay."""
    own = CHECKPOINTS / log.parent.name / log.stem
    stamps = [path.stat().st_mtime_ns for path in inputs]
    current = own / digest(json.dumps([values, stamps], sort_keys=True, default=str).encode())
    for outdated in set(own.glob("*")) - {current}:
        shutil.rmtree(outdated)
    yield current
    shutil.rmtree(own, ignore_errors=True)


def _log_to(log: Path) -> None:
    """Our messages go to the terminal and the log. The libraries' chatter goes to the log only."""
    terminal, file = os.fdopen(os.dup(2), "w", errors="backslashreplace"), log.open("w")
    os.dup2(file.fileno(), 2)
    LOG.addHandler(logging.StreamHandler(terminal))


def _call(name: str, values: dict[str, Any]) -> None:
    module, _, function_name = name.partition(":")
    if any(b"\nimport keras" in read_source(path) for path in sources(module)):
        import_keras()
    function = getattr(importlib.import_module(f"chessatlas.{module}"), function_name)
    types = get_type_hints(function)
    wanted = [key for key in inspect.signature(function).parameters if key in values]
    function(**{key: TypeAdapter(types[key]).validate_python(values[key]) for key in wanted})
