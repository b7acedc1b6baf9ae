"""The one script of every rule. It calls the function that the rule's `task` names."""

from pathlib import Path

from chessatlas.pipeline.job import run_job

job = snakemake  # noqa: F821
values = dict(job.input.items()) | dict(job.output.items()) | dict(job.params.items())
gpus = job.resources.get("gpu", 0)
inputs = list(map(Path, job.input))
run_job(job.rule, dict(job.wildcards.items()), values, inputs, Path(job.log[0]), job.threads, gpus)
