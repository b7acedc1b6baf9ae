"""Putting a built site in the place of the last one, file by file.

The site is readable at every moment, unchanged files are not touched, and what the user has added
to it, such as a `CNAME` or a `.git` folder, stays.
"""

import filecmp
import os
from contextlib import suppress
from pathlib import Path

from chessatlas.files import read_json, write_json


def _names(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def publish(built: Path, site: Path, written: Path) -> None:
    """`written` lists the files of `site` that are ours."""
    new = _names(built)
    old = set(read_json(written)) if written.exists() else set()
    write_json(written, sorted(old | new))
    # A page comes after what it links to: pages last, and the deepest of them first.
    for name in sorted(new, key=lambda name: (name.endswith(".html"), -name.count("/"), name)):
        if not ((site / name).is_file() and filecmp.cmp(built / name, site / name, shallow=False)):
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (built / name).replace(site / name)
    for name in old - new:
        (site / name).unlink(missing_ok=True)
        with suppress(OSError):  # Unless it still holds something.
            os.removedirs((site / name).parent)
    write_json(written, sorted(new))
