"""One run of the workflow, as the Snakefile sees it."""

import atexit
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from snakemake.shell import shell  # type: ignore[import-untyped]

from chessatlas.errors import STOPPED, UserError
from chessatlas.hardware import has_nvidia_card
from chessatlas.pipeline import failure, folder, format1, kept
from chessatlas.pipeline.inputs import GameFiles
from chessatlas.pipeline.job import FORCED, TERMINAL
from chessatlas.pipeline.messages import Listener
from chessatlas.pipeline.receipts import STATE
from chessatlas.pipeline.shelter import shelter_results
from chessatlas.pipeline.sticking import Memory
from chessatlas.progress import say
from chessatlas.project import SAMPLE
from chessatlas.settings.given import Given, anchor_paths, read_command_line, read_file
from chessatlas.settings.kinds import Group
from chessatlas.settings.resolving import as_stored, resolve

OUT = "CHESSATLAS_OUT"
USUAL_JOBS_PER_SECOND = 100  # Snakemake's default limit, which no option turns off.


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")


def _require_cairo() -> None:
    try:
        import cairocffi  # noqa: F401
    except OSError:
        raise UserError(
            "The print chapter needs libcairo. Install it with `sudo apt install libcairo2`, "
            "`brew install cairo` or `conda install cairo`."
        ) from None


def _given(workflow: Any) -> tuple[dict[str, Given], Given]:
    """By each config file, and by the command line."""
    if workflow.remote_exec:  # On a cluster, each job reads the Snakefile again.
        return {}, {"out": os.environ[OUT]}
    paths = [Path(path).absolute() for path in workflow.config_settings.configfiles]
    typed = dict(workflow.config_settings.config) | read_command_line(sys.argv)
    return {str(path): anchor_paths(read_file(path)) for path in paths}, anchor_paths(typed)


class Run:
    @one_line_errors()
    def __init__(self, workflow: Any, logger: Any) -> None:
        files, typed = _given(workflow)
        outs = [given["out"] for given in (*files.values(), typed) if given.get("out") is not None]
        self.out = Path(str(outs[-1] if outs else "results")).expanduser().absolute()
        self._memory = Memory.recall(self.out, files, typed)
        settings = resolve(self._memory.given)
        self.settings = replace(settings, out=str(self.out), revert=False)
        games = GameFiles(self.out / STATE / "digests.json", self.settings.games or [str(SAMPLE)])
        wanted = self.settings.strength_games if "strength" in self.settings.chapters else None
        strength_games = GameFiles(self.out / STATE / "strength-digests.json", wanted or [])
        if "print" in self.settings.chapters:
            _require_cairo()
        folder.claim(self.out)
        self.files = games.identify()
        self.bundles = games.bundles(self.files, self.out / "data" / "pieces")
        self.strength_files = strength_games.identify() or self.files
        self._notes = [*self._memory.notes(), *games.notes()]
        device = self.settings.device
        self.gpus = int(device == "gpu" or (device == "auto" and has_nvidia_card()))
        """How many GPUs a training job claims."""

        self._workflow, self._listener, self._has_succeeded = workflow, Listener(self.out), False
        os.environ[OUT] = str(self.out)
        shelter_results()
        shell.prefix(f"exec {TERMINAL}>&2 2>>{failure.STARTING}; ")
        if workflow.is_main_process:
            logger.addFilter(self._listener)
            atexit.register(self._end)

    def pick(self, *keys: str) -> Given:
        return {key: getattr(self.settings, key) for key in keys}

    def part(self, group: type[Group]) -> Group:
        """One group of the settings at the top level."""
        return group(**self.pick(*(field.name for field in fields(group))))

    @one_line_errors()
    def start(self) -> None:
        folder.hold_lock(self.out, first=True)
        folder.tidy(self.out)
        failure.clear(self.out)
        format1.note_boards(self.out)
        self._memory.begin(as_stored(self.settings))
        for note in self._notes:
            say(note)
        os.environ[FORCED] = json.dumps(self._forced())
        # Not in the profile, since any `--resources` takes the place of all of a profile's.
        if self._workflow.local_exec and "gpu" not in self._workflow.global_resources:
            self._workflow.register_resource("gpu", 1)
            self._workflow.scheduler.global_resources["gpu"] = 1
        self._drop_idle_rate_limit()
        self._listener.start()

    def _drop_idle_rate_limit(self) -> None:
        """Under any limit, each job that ends wakes the scheduler once more in every second."""
        limit = self._workflow.scheduler.job_rate_limiter
        if limit and limit.max_jobs / limit.timespan >= USUAL_JOBS_PER_SECOND:
            self._workflow.scheduler.job_rate_limiter = None

    def _forced(self) -> list[str]:
        asked = self._workflow.dag_settings
        if asked.forceall:
            return ["*"]
        return list(map(str, [*asked.forcerun, *(asked.targets if asked.forcetargets else [])]))

    @one_line_errors()
    def succeed(self) -> None:
        self._has_succeeded = True
        self._memory.finish(as_stored(self.settings))
        kept.prune(self.out)
        for name in folder.remove_outdated_copies(self.out):
            say(f"Removed {name}, which showed an earlier atlas.")

    def _end(self) -> None:
        """Snakemake has no hook for a run with nothing to do, nor for every kind of failure."""
        if self._listener.had_nothing_to_do and not self._workflow.dryrun:
            with suppress(UserError, OSError):  # Another run is at work, or nothing can be written.
                folder.hold_lock(self.out, first=True)
                self._memory.finish(as_stored(self.settings))
        if not self._listener.has_started or self._has_succeeded:
            return
        if self._listener.was_stopped:
            say(STOPPED)
            return
        if not failure.was_full_disk(self.out):
            with suppress(OSError):
                if dropped := self._memory.give_up(as_stored(self.settings)):
                    say(f"The run failed, so these settings do not stick: {', '.join(dropped)}.")
        if words := failure.last_words(self.out):
            say(words)
