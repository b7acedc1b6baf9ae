"""What a Python file imports and does, read from its syntax tree and without running it."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from chessatlas.files import digest, read_json, write_json

VERSION = digest(Path(__file__).read_bytes(), sys.version.encode())


class Import(NamedTuple):
    level: int
    """The number of dots before `module`."""
    module: str
    name: str | None
    """What is taken from the module, if anything."""
    is_lazy: bool
    """Whether it stands inside a function."""


class Outline(NamedTuple):
    imports: list[Import]
    essence: str
    """A digest of the code without comments, docstrings or layout, alike in all Pythons."""


@cache
def outline(source: bytes) -> Outline:
    """Kept in the user's cache, since parsing would be much of the time that a command takes."""
    kept = user_cache_path("chessatlas") / "outlines" / VERSION / f"{digest(source)}.json"
    with suppress(OSError, ValueError):
        imports, essence = read_json(kept)
        return Outline([Import(*one) for one in imports], essence)
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # Whoever runs the file says what is wrong with it.
        return Outline([], digest(source))
    essence = digest(_spell(tree).encode(errors="backslashreplace"))
    found = Outline(list(_imports_in(tree.body, False)), essence)
    with suppress(OSError):
        write_json(kept, found, compact=True)
    return found


def _imports_in(statements: Iterable[ast.AST], is_lazy: bool) -> Iterator[Import]:
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (Import(0, alias.name, None, is_lazy) for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            origin = statement.level, statement.module or ""
            yield from (Import(*origin, alias.name, is_lazy) for alias in statement.names)
        elif isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            yield from _imports_in(statement.orelse, is_lazy)
        else:
            is_function = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef)
            for part in ("body", "orelse", "finalbody", "handlers", "cases"):
                yield from _imports_in(getattr(statement, part, []), is_lazy or is_function)


def _spell(node: object) -> str:
    if isinstance(node, list):
        return ",".join(filter(None, map(_spell, node)))
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return ""
    if isinstance(node, ast.AST):
        # Newer versions of Python add fields, which are empty for older code.
        parts = [f"{name}={_spell(value)}" for name, value in ast.iter_fields(node) if value]
        return f"{type(node).__name__}({';'.join(parts)})"
    return repr(node)
