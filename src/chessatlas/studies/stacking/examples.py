"""From a table of the user's to what the learners need."""

from pathlib import Path

import numpy as np

from chessatlas.errors import UserError
from chessatlas.progress import say
from chessatlas.studies.stacking.folds import Array
from chessatlas.studies.stacking.sheet import Sheet

FEWEST_GROUPS = 10
MOST_ROWS, MOST_COLUMNS = 20_000, 5_000  # The kernel methods need rows² of memory.


def read_examples(
    path: Path, target: str, group: str | None, ignored: list[str]
) -> tuple[Array, Array, Array]:
    """Each row's features, target and group."""
    sheet = Sheet.read(path, target)
    left_out = [
        name
        for given in ignored
        for name in ([given] if given in sheet.headings else given.split(","))
    ]
    others = set(map(sheet.find, filter(None, [target, group, *left_out])))
    columns = [heading for heading in sheet.headings if heading not in others]
    if not columns:
        raise UserError(f"{sheet.name}: no column is left to predict {target!r} from.")
    if len(sheet.lines) > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise UserError(
            f"{sheet.name} is past the limit of {MOST_ROWS:,} rows and {MOST_COLUMNS:,} features."
        )
    numbers = sheet.numbers([target, *columns], " Correct it, or leave it out with --ignore.")
    known = np.isfinite(numbers[:, 0])
    if not known.all():
        say(f"Left out {(~known).sum():,} rows that have no {target!r}.")
    names = np.array(sheet.texts(group) if group else range(len(known)))[known]
    if group and "" in names:
        line = np.array(sheet.lines)[known][names == ""][0]
        raise UserError(f"{sheet.name}, line {line}: the cell in column {group!r} is empty.")
    # Numbered as they come, so that the folds do not depend on how the groups are spelled.
    numbering = {name: number for number, name in enumerate(dict.fromkeys(names))}
    if len(numbering) < FEWEST_GROUPS:
        unit = "groups" if group else "rows"
        raise UserError(
            f"{sheet.name} has {len(numbering)} {unit}, and the folds need {FEWEST_GROUPS}."
        )
    return numbers[known, 1:], numbers[known, 0], np.array([numbering[name] for name in names])
