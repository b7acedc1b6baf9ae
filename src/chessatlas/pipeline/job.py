"""Runs one job: calls a plain function with the rule's inputs, outputs and parameters."""

import importlib
import inspect
import json
import logging
import os
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from chessatlas.errors import UserError
from chessatlas.imports import libraries
from chessatlas.pipeline import failure, format1
from chessatlas.pipeline.delivery import Delivery
from chessatlas.pipeline.folder import hold_lock
from chessatlas.progress import LOG, say
from chessatlas.project import sources
from chessatlas.settings.resolving import plain
from chessatlas.startup import collect_seldom, import_keras

CHECKPOINTS = Path("cache/checkpoints")
FORCED = "CHESSATLAS_FORCED"
"""The rules and files that the run was told to make again, as JSON. `*` is all."""
TERMINAL = 3
"""The descriptor that jobs speak through. What Python itself prints goes to files."""


def run_job(job: Any) -> None:
    """`job` is the object `snakemake` of a script."""
    collect_seldom()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A job may be killed at any moment.
    hold_lock(Path(), first=False)
    _log_to(Path(job.log[0]))
    os.environ.update(TF_NUM_INTRAOP_THREADS=str(job.threads), TF_NUM_INTEROP_THREADS="1")
    if not job.resources.get("gpu"):
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    try:
        _deliver(job)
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


def _deliver(job: Any) -> None:
    params = plain(dict(job.params.items()))
    task, device = params.pop("task"), params.pop("device")
    asked, _ = params.pop("asked")
    name = job.log[0].removeprefix("logs/").removesuffix(".log")
    delivery = Delivery(name, asked, list(map(str, job.input)), list(map(str, job.output)))
    here, elsewhere = ("gpu", "cpu") if job.resources.get("gpu") else ("cpu", "gpu")
    devices = [here, elsewhere] if device == "auto" else [here]
    forced = set(json.loads(os.environ.get(FORCED, "[]")))
    is_forced = not forced.isdisjoint(["*", job.rule, *delivery.outputs])
    offered = dict(job.wildcards.items()) | dict(job.input.items())
    offered |= {"data": "data", "device": device, "threads": job.threads}

    def work(root: Path) -> None:
        values = offered | {key: _below(root, paths) for key, paths in job.output.items()}
        values["checkpoints"] = _checkpoints(name, f"{delivery.key}-{here}")
        may_adopt = job.rule == "train" and not is_forced
        if may_adopt and format1.trained_alike(Path(), job.wildcards.model, params, devices):
            _call("opening.adopting:adopt_model", {}, values | params)
        else:
            _call(task["function"], params, values)

    if task["is_kept"]:
        delivery.once(work, devices, is_forced)
    elif is_sheltered(task, delivery.outputs):
        delivery.when_whole(work)
    else:
        delivery.directly(work)
    shutil.rmtree(CHECKPOINTS / name / f"{delivery.key}-{here}", ignore_errors=True)
    with suppress(OSError):  # It may hold those of other settings.
        (CHECKPOINTS / name).rmdir()


def is_sheltered(task: dict[str, Any], outputs: list[str]) -> bool:
    """Whether a job's earlier results stay until it has written all the new ones."""
    return task["is_sheltered"] or any(output.startswith("models/") for output in outputs)


def _below(root: Path, paths: str | list[str]) -> Path | list[Path]:
    return root / str(paths) if isinstance(paths, str) else [root / str(path) for path in paths]


def _checkpoints(job: str, key: str) -> Path:
    """A folder that outlives a stopped job, as long as its code, settings and inputs stay."""
    for outdated in (CHECKPOINTS / job).glob("*"):
        if outdated.name != key:
            shutil.rmtree(outdated)
    return CHECKPOINTS / job / key


def _log_to(log: Path) -> None:
    """Our messages go to the terminal and the log. The libraries' chatter goes to the log only."""
    terminal, file = os.fdopen(TERMINAL, "w", errors="backslashreplace"), log.open("w")
    os.set_inheritable(TERMINAL, False)
    os.dup2(file.fileno(), 2)
    LOG.addHandler(logging.StreamHandler(terminal))


def _call(name: str, params: dict[str, Any], offered: dict[str, Any]) -> None:
    """The function has to take all `params`, and may take what is `offered`."""
    module, _, function_name = name.partition(":")
    if any("keras" in libraries(path, lazy=False) for path in sources(module, lazy=False)):
        import_keras()
    function = getattr(importlib.import_module(f"chessatlas.{module}"), function_name)
    types = get_type_hints(function)
    taken, values = inspect.signature(function).parameters, offered | params
    if unused := sorted(set(params) - set(taken)):
        raise TypeError(f"The rule has params that {name} does not take: {', '.join(unused)}.")
    wanted = [key for key in taken if key in values]
    function(**{key: TypeAdapter(types[key]).validate_python(values[key]) for key in wanted})
