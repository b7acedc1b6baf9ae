"""The project's own files. Those that are not Python lie beside `src`, or inside the wheel."""

import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
PROJECT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SAMPLE = PACKAGE / "sample" / "gnuchess-masters.pgn.xz"


@cache
def read_source(path: Path) -> bytes:
    return path.read_bytes()


def sources(module: str, found: set[Path] | None = None) -> set[Path]:
    """The source of a module of this package, and of all that it imports from the package."""
    found = set() if found is None else found
    path = PACKAGE.joinpath(*module.split(".")).with_suffix(".py")
    if path.is_file() and path not in found:
        found.add(path)
        pattern = r"from chessatlas\.?([\w.]*) import (\([^)]*\)|.*)"
        for source, names in re.findall(pattern, read_source(path).decode()):
            for name in (source, *(f"{source}.{name}" for name in re.findall(r"\w+", names))):
                if name:
                    sources(name.strip("."), found)
    return found
