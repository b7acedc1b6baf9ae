"""What a rule says of its job, and what every rule gets without saying so."""

import hashlib
import inspect
import json
from pathlib import Path
from typing import Any

from chessatlas.files import digest
from chessatlas.outlines import outline
from chessatlas.pipeline.run import Run
from chessatlas.project import PROJECT, read_source, sources
from chessatlas.settings.resolving import plain

Task = dict[str, Any]


def task(function: str, *resources: str | Path) -> Task:
    """A function's name and a digest of its code, so that a change to the code reruns the rule.

    `resources` are further files or folders, absolute or of the project, that the function reads.
    """
    code = _digest([read_source(path) for path in _files(function, resources)])
    return {"function": function, "code": code, "is_sheltered": False, "is_kept": False}


def sheltered(function: str, *resources: str | Path) -> Task:
    """A task whose earlier results stay until it has written all the new ones."""
    return task(function, *resources) | {"is_sheltered": True}


def trained(function: str, *resources: str | Path) -> Task:
    """A sheltered task whose results are kept, so that it never does the same work twice.

    Comments, docstrings and the layout of its code do not count.
    """
    contents = [
        outline(read_source(path)).essence.encode() if path.suffix == ".py" else read_source(path)
        for path in _files(function, resources)
    ]
    return {"function": function, "code": _digest(contents), "is_sheltered": True, "is_kept": True}


def _files(function: str, resources: tuple[str | Path, ...]) -> list[Path]:
    files = sources(function.partition(":")[0])
    for resource in resources:
        files |= {PROJECT / resource, *(PROJECT / resource).rglob("*")}
    return [path for path in files if path.is_file()]


def _digest(contents: list[bytes]) -> str:
    return digest(*sorted(hashlib.sha256(content).digest() for content in contents))


def complete(rule: Any, run: Run) -> None:
    """Gives a Snakemake rule its log, its benchmark, and two params for `job.py`."""
    params = dict(rule.params.items())
    if "task" not in params:
        return
    name = "-".join(f"{{{wildcard}}}" for wildcard in sorted(rule.wildcard_names)) or "all"
    rule.log_modifier = rule.benchmark_modifier = rule.output_modifier
    rule.set_log(f"logs/{rule.name}/{name}.log")
    rule.benchmark = f"logs/{rule.name}/{name}.tsv"
    gpus = run.gpus if "gpu" in rule.resources else 0
    rule.set_params(
        asked=lambda wildcards: (_asked(params, wildcards), gpus),
        device=lambda wildcards, output: run.settings.device,
    )


def _asked(params: dict[str, Any], wildcards: Any) -> str:
    """A digest of the params. Snakemake records neither their names nor any dataclass.

    As for Snakemake, a function of more than the wildcards does not count. That is how a rule
    passes the place of a file which counts by its content.
    """
    values = {
        name: value(wildcards) if callable(value) else value
        for name, value in sorted(params.items())
        if not callable(value) or len(inspect.signature(value).parameters) == 1
    }
    return digest(json.dumps(plain(values), default=str).encode())
