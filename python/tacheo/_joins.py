"""Joins of two columns."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import per_row, text
from ._call import TILE_BYTES, Call, Progress
from ._geometries import Rows, to_operands
from ._matches import Matches


def _request(
    left: Any,
    right: Any,
    predicate: str | None,
    distance: ArrayLike | None,
    metric: str | None,
    options: _core.Options,
) -> tuple[Rows, Rows, str, NDArray[np.float64] | None, _core.Ellipsoid | None, _core.Options]:
    name = "boxes" if predicate is None else text(predicate, "predicate")
    distances = per_row(distance, "distance")
    left_rows, right_rows, surface = to_operands(left, right, ("left", "right"), name, metric, options)
    return left_rows, right_rows, name, distances, surface, options


def join(
    left: Any,
    right: Any,
    predicate: str | None = "intersects",
    *,
    distance: ArrayLike | None = None,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    max_output_bytes: int | None = None,
    tile_bytes: int = TILE_BYTES,
) -> Matches:
    """For each left row i, the right rows j for which `predicate(left[i], right[j])` holds.

    None compares bounding boxes. "dwithin" takes `distance`: one number, or one for each left row.
    On a geographic CRS it also needs `metric`: "ellipsoid" or "sphere" for metres, or "planar".
    Empty and missing rows match nothing. `max_output_bytes` defaults to the memory available.
    """
    with Call("join", backend, threads, progress, max_output_bytes, tile_bytes) as options:
        return Matches(*_core.join(*_request(left, right, predicate, distance, metric, options)))


def count(
    left: Any,
    right: Any,
    predicate: str | None = "intersects",
    *,
    distance: ArrayLike | None = None,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    tile_bytes: int = TILE_BYTES,
) -> NDArray[np.int64]:
    """How many matches `join` would give each left row, without building them."""
    with Call("count", backend, threads, progress, None, tile_bytes) as options:
        return _core.count(*_request(left, right, predicate, distance, metric, options))
