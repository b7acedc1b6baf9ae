"""Records of many games or positions, held as one array per column."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from chessatlas.compiled import kernel
from chessatlas.files import replacing

Indices = NDArray[np.int64]


@kernel
def _copy_spans(values: NDArray[Any], starts: Indices, offsets: Indices, out: NDArray[Any]) -> None:
    for row in range(len(starts)):
        # Unsigned indices spare the test for negative ones, so that the loop is vectorised.
        source, target = np.uint64(starts[row]), np.uint64(offsets[row])
        for at in range(offsets[row + 1] - offsets[row]):
            out[target + np.uint64(at)] = values[source + np.uint64(at)]


def offsets_of(lengths: NDArray[Any]) -> Indices:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


@dataclass(frozen=True)
class Ragged:
    """Rows of different lengths: row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: NDArray[Any]
    offsets: Indices

    @classmethod
    def gather(cls, values: NDArray[Any], starts: Indices, ends: Indices) -> "Ragged":
        offsets = offsets_of(ends - starts)
        out = np.empty(offsets[-1], values.dtype)
        _copy_spans(values, np.ascontiguousarray(starts), offsets, out)
        return cls(out, offsets)

    @classmethod
    def empty(cls, rows: int, dtype: type) -> "Ragged":
        return cls(np.empty(0, dtype), np.zeros(rows + 1, np.int64))

    @classmethod
    def concatenate(cls, parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    @property
    def lengths(self) -> Indices:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Indices:
        """The row of each value."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: Any) -> "Ragged":
        return Ragged.gather(self.values, self.offsets[:-1][rows], self.offsets[1:][rows])

    def locate(self, places: Indices) -> tuple[Indices, Indices]:
        """The row of each of some values, and how far along that row it is."""
        rows = np.searchsorted(self.offsets, places, side="right") - 1
        return rows, places - self.offsets[rows]

    def places(self, rows: Indices) -> Indices:
        """Where in `values` these rows are."""
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        shifts = self.offsets[rows] - offsets_of(lengths)[:-1]
        return np.repeat(shifts, lengths) + np.arange(lengths.sum())

    def row(self, row: int) -> NDArray[Any]:
        return self.values[self.offsets[row] : self.offsets[row + 1]]


@dataclass(frozen=True)
class Table:
    """Every field of a subclass is an array or a `Ragged`, with one row per record."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        columns = {}
        for field in fields(cls):
            join: Any = Ragged.concatenate if field.type is Ragged else np.concatenate
            columns[field.name] = join([getattr(part, field.name) for part in parts])
        return cls(**columns)

    def save(self, path: Path) -> None:
        """Writes a NumPy `.npz` file. A ragged column `x` is stored with `x_offsets`."""
        arrays: dict[str, Any] = {}
        for name, column in vars(self).items():
            if isinstance(column, Ragged):
                arrays |= {name: column.values, f"{name}_offsets": column.offsets}
            else:
                arrays[name] = column
        with replacing(path) as scratch:
            np.savez(scratch, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            columns: dict[str, Any] = {field.name: stored[field.name] for field in fields(cls)}
            for field in fields(cls):
                if field.type is Ragged:
                    offsets = stored[f"{field.name}_offsets"]
                    columns[field.name] = Ragged(columns[field.name], offsets)
        return cls(**columns)
