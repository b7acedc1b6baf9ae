"""The one line that a failed run ends with, on its way from a job to the run."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from chessatlas.pipeline.folder import STATE

FILE = STATE / "failure"
FULL_DISK = ""  # Even a full disk takes an empty file.
NEARLY_FULL = 20_000_000


def is_full_disk(out: Path, error: str) -> bool:
    """Not every library says so when a write fails, so the free space counts too."""
    is_said = any(os.strerror(number) in error for number in (errno.ENOSPC, errno.EDQUOT))
    return is_said or shutil.disk_usage(out).free < NEARLY_FULL


def leave(out: Path, line: str) -> None:
    with suppress(OSError):
        (out / FILE).write_text(line, errors="backslashreplace")


def collect(out: Path) -> str | None:
    if not (out / FILE).exists():
        return None
    return (
        out / FILE
    ).read_text() or f"The disk that holds {out} is full. Make room, and run again."
