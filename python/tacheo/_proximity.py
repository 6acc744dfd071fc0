"""Distances and neighbours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _crs
from ._arguments import real_number, whole_number
from ._call import MAX_OUTPUT_BYTES, TILE_BYTES, Call, Progress
from ._geometries import read_both, to_columns
from ._matches import Matches


def _measurable(
    x: Any, y: Any, metric: str | None, options: _core.Options
) -> tuple[_core.Geometries, _core.Geometries, _core.Ellipsoid | None]:
    one, other = to_columns(x, x if y is None else y, ("x", "y"), options)
    surface = _crs.select_distance_surface(one.crs, other.crs, metric)
    return *read_both(one, other, options), surface


def _request(
    k: int, max_distance: float | None, skip_own_row: bool, skip_equal: bool, surface: _core.Ellipsoid | None
) -> _core.NearestRequest:
    reach = None if max_distance is None else real_number(max_distance, "max_distance")
    return _core.NearestRequest(whole_number(k, "k", 1, 1 << 40), reach, skip_own_row, skip_equal, surface)


def distance(
    x: Any,
    y: Any = None,
    *,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    max_output_bytes: int = MAX_OUTPUT_BYTES,
    tile_bytes: int = TILE_BYTES,
) -> NDArray[np.float64]:
    """All distances between the points of `x` and of `y`, or of `x` itself, with shape (n, m).

    A geographic CRS needs `metric`: "ellipsoid" or "sphere" for metres, or "planar" for its own units.
    """
    with Call("distance", backend, threads, progress, max_output_bytes, tile_bytes) as options:
        return _core.distance(*_measurable(x, y, metric, options), options)


def within_distance(
    x: Any,
    y: Any = None,
    *,
    dist: float,
    return_distances: bool = False,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    max_output_bytes: int = MAX_OUTPUT_BYTES,
    tile_bytes: int = TILE_BYTES,
) -> Matches:
    """For each point of `x`, the points of `y` at most `dist` away. Without `y`, a point matches itself.

    With `return_distances`, the result's `values` holds the distance of each match.
    """
    radius = real_number(dist, "dist")
    with Call("within_distance", backend, threads, progress, max_output_bytes, tile_bytes) as options:
        operands = _measurable(x, y, metric, options)
        return Matches(*_core.within_distance(*operands, radius, bool(return_distances), options))


def nearest(
    x: Any,
    y: Any = None,
    *,
    k: int = 1,
    max_distance: float | None = None,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    max_output_bytes: int | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The indices and distances of each row's `k` nearest rows of `y`, both of shape (n, k).

    They come by distance and then by index, padded with -1 and infinity. Without `y`, a row is not its own
    neighbour, though its duplicates are. Takes every geometry type in the plane, and points on lon/lat.
    """
    with Call("nearest", backend, threads, progress, max_output_bytes) as options:
        queries, targets, surface = _measurable(x, y, metric, options)
        return _core.nearest(queries, targets, _request(k, max_distance, y is None, False, surface), options)


def nearest_with_ties(
    x: Any,
    y: Any,
    k: int,
    max_distance: float | None,
    exclusive: bool,
    surface: _core.Ellipsoid | None,
    call: Call,
    names: tuple[str, str] = ("left", "right"),
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Pairs and distances under GeoPandas' rules."""
    if max_distance is not None and not real_number(max_distance, "max_distance") > 0:
        raise ValueError("max_distance must be greater than 0")
    with call as options:
        rows = read_both(*to_columns(x, y, names, options), options)
        request = _request(k, max_distance, False, bool(exclusive), surface)
        request.x_name, request.y_name = names
        return _core.nearest_with_ties(*rows, request, options)
