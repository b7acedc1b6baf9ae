"""One run of the workflow, as the Snakefile sees it."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chessatlas.errors import UserError
from chessatlas.files import read_json
from chessatlas.hardware import has_nvidia_card
from chessatlas.pipeline import folder, inputs, settings
from chessatlas.progress import say
from chessatlas.project import PROJECT, SAMPLE, read_source, sources

FAILURE = folder.STATE / "failure"
CHATTER = ("Select jobs", "Execute ", "DAG of jobs", "Updating checkpoint")


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        sys.exit(f"Error: {error}")


class Run:
    @one_line_errors()
    def __init__(self, config_files: Iterable[Path], config: settings.Settings) -> None:
        paths = [Path(path).absolute() for path in config_files]
        files = {str(path): settings.anchor_paths(settings.read_file(path)) for path in paths}
        typed = settings.anchor_paths(dict(config) | settings.read_command_line(sys.argv))
        outs = [given["out"] for given in (*files.values(), typed) if given.get("out") is not None]
        self.out = Path(str(outs[-1] if outs else "results")).expanduser().absolute()
        self._given = folder.recall(self.out, files, typed)
        self._kept = sorted(set(self._given).difference(typed, *files.values()))
        self.settings = settings.resolve({key: e["value"] for key, e in self._given.items()})
        self.settings["out"] = str(self.out)
        games = inputs.find_files(self.settings["games"] or [str(SAMPLE)])
        wanted = (
            self.settings["strength_games"] if "strength" in self.settings["chapters"] else None
        )
        strength_games = inputs.find_files(wanted or [])
        folder.claim(self.out)
        self.files = inputs.identify(games, self.out / folder.STATE / "digests.json")
        memo = self.out / folder.STATE / "strength-digests.json"
        self.strength_files = inputs.identify(strength_games, memo) or self.files
        device = self.settings["device"]
        self.gpus = int(device == "gpu" or (device == "auto" and has_nvidia_card()))
        """How many GPUs a training job claims."""

    def pick(self, *keys: str) -> settings.Settings:
        return {key: self.settings[key] for key in keys}

    @one_line_errors()
    def start(self, logger: Any) -> None:
        folder.hold_lock(self.out, first=True)
        folder.remember(self.out, self._given, self.settings)
        if self._kept:
            say(f"Settings kept from earlier runs in {self.out.name}: {', '.join(self._kept)}.")
        (self.out / FAILURE).unlink(missing_ok=True)
        # Once a job has said what is wrong, Snakemake's account of the failure only buries it.
        logger.addFilter(lambda _: not (self.out / FAILURE).exists())
        logger.addFilter(lambda record: not str(record.msg).startswith(CHATTER))

    def fail(self) -> None:
        if (self.out / FAILURE).exists():
            sys.exit(f"Error: {read_json(self.out / FAILURE)}")


def task(function: str, *resources: str) -> tuple[str, str]:
    """A function's name and a digest of its code, so that a change to the code reruns the rule.

    `resources` are further files or folders, absolute or of the project, that the function reads.
    """
    files = sources(function.partition(":")[0])
    for resource in resources:
        files |= {PROJECT / resource, *(PROJECT / resource).rglob("*")}
    digests = sorted(hashlib.sha256(read_source(path)).digest() for path in files if path.is_file())
    return function, hashlib.sha256(b"".join(digests)).hexdigest()[:16]
