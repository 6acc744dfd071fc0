"""The result of a join or a radius search."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


class Matches:
    """Compressed sparse rows: row i matches `indices[offsets[i]:offsets[i + 1]]`, in ascending order.

    `values` holds one number for each index, such as its distance, or is None.
    """

    def __init__(
        self,
        offsets: NDArray[np.int64],
        indices: NDArray[np.int32],
        columns: int,
        values: NDArray[np.float64] | None = None,
    ) -> None:
        self.offsets = offsets
        self.indices = indices
        self.values = values
        self.shape = (len(offsets) - 1, columns)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, row: int) -> NDArray[np.int32]:
        row = operator.index(row)
        if not -len(self) <= row < len(self):
            raise IndexError(f"row {row} is outside the {len(self)} rows")
        row %= len(self)
        return self.indices[self.offsets[row] : self.offsets[row + 1]]

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<tacheo.Matches: {len(self.indices)} pairs, {self.shape[0]} x {self.shape[1]}>"

    def counts(self) -> NDArray[np.int64]:
        """The number of matches in each row."""
        return self.offsets[1:] - self.offsets[:-1]

    def pairs(self) -> NDArray[np.int64]:
        """Left rows above right rows, with shape (2, k), as `STRtree.query` gives them."""
        return _core.pairs(self.offsets, self.indices)

    def to_scipy(self) -> Any:
        """A `scipy.sparse.csr_array` of `values`, with explicit zeros; a boolean one if there are none."""
        from scipy.sparse import csr_array

        # scikit-learn sorts a matrix's rows in place, which must not reorder this object's.
        data = np.ones(len(self.indices), dtype=bool) if self.values is None else self.values
        return csr_array((data, self.indices, self.offsets), shape=self.shape, copy=True)
