"""The libraries and files that a Python file imports."""

from functools import cache
from pathlib import Path

from chessatlas.outlines import Import, outline


def _imports(path: Path, lazy: bool) -> list[Import]:
    return [one for one in outline(path.read_bytes()).imports if lazy or not one.is_lazy]


def libraries(path: Path, lazy: bool = True) -> set[str]:
    """The top-level names that a file imports. `lazy` counts the imports inside functions."""
    return {one.module.partition(".")[0] for one in _imports(path, lazy) if not one.level}


def _file_of(place: Path) -> Path | None:
    for path in (place / "__init__.py", place.with_name(f"{place.name}.py")):
        if path.is_file():
            return path
    return None


def imported_files(path: Path, root: Path, only: str | None, lazy: bool) -> set[Path]:
    """The files under `root` that a file imports, where `only` may name the one package to follow.

    Of that package, an `__init__.py` counts only where something is taken from it. Of others, it
    counts whenever it is on the way.
    """
    places = []
    for level, name, taken, _ in _imports(path, lazy):
        if only and not level and name.partition(".")[0] != only:
            continue
        module = (path.parents[level - 1] if level else root).joinpath(*name.split("."))
        places.append(module / taken if taken and _file_of(module / taken) else module)
    if not only:
        places += [above for place in places for above in place.parents if root in above.parents]
    return {file for file in map(_file_of, places) if file}


_imported_files_once = cache(imported_files)


def reached_files(path: Path, root: Path, only: str | None = None, lazy: bool = True) -> set[Path]:
    """A file, and those that it imports, directly or not. A package is read once a process."""
    imported = _imported_files_once if only else imported_files
    found, waiting = {path}, [path]
    while waiting:
        new = imported(waiting.pop(), root, only, lazy) - found
        found |= new
        waiting += new
    return found
