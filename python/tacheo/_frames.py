"""Joins of GeoDataFrames. GeoPandas checks the arguments and builds the frame; Tacheo finds the pairs."""

import importlib
import sys
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _crs
from ._call import Call, Progress
from ._dask import lazy_join
from ._joins import join
from ._proximity import nearest_with_ties


def geopandas_joins() -> Any:
    # The attribute `geopandas.tools.sjoin` is the function, which hides its module.
    return importlib.import_module("geopandas.tools.sjoin")


def _objects(frame: Any) -> NDArray[np.object_]:
    return np.asarray(frame.geometry.array)


def _check_frames(left: Any, right: Any, how: str, suffixes: tuple[str, str], **arguments: Any) -> None:
    """GeoPandas' checks. The core applies the CRS rules, so GeoPandas is shown no difference in CRS."""
    if hasattr(left, "crs") and hasattr(right, "crs") and left.crs != right.crs:
        right = right.iloc[:0].set_crs(left.crs, allow_override=True) if left.crs and right.crs else right
    geopandas_joins()._basic_checks(left, right, how, *suffixes, **arguments)


def sjoin(
    left_df: Any,
    right_df: Any,
    how: str = "inner",
    predicate: str | None = "intersects",
    lsuffix: str = "left",
    rsuffix: str = "right",
    distance: Any = None,
    on_attribute: Any = None,
    *,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Any:
    """`geopandas.sjoin` with exact predicates. The matches of each row come in ascending order.

    "dwithin" on a geographic CRS needs `metric`, as in `join`. Two different CRSs are an error.
    If either frame is a dask-geopandas one, so is the result.
    """
    dask_geopandas = sys.modules.get("dask_geopandas")
    if dask_geopandas and any(
        isinstance(frame, dask_geopandas.GeoDataFrame) for frame in (left_df, right_df)
    ):
        arguments = {
            "lsuffix": lsuffix,
            "rsuffix": rsuffix,
            "distance": distance,
            "metric": metric,
            "on_attribute": on_attribute,
        }
        local_join = partial(
            sjoin,
            how=how,
            predicate=predicate,
            backend=backend,
            threads=threads or 1,
            progress=False,
            **arguments,
        )
        return lazy_join(left_df, right_df, how, distance, metric in (None, "planar"), local_join)
    joins = geopandas_joins()
    attributes = joins._maybe_make_list(on_attribute)
    _check_frames(left_df, right_df, how, (lsuffix, rsuffix), on_attribute=attributes)
    matches = join(
        left_df,
        right_df,
        predicate,
        distance=distance,
        metric=metric,
        backend=backend,
        threads=threads,
        progress=progress,
    )
    pairs = tuple(matches.pairs())
    for attribute in attributes or ():
        pairs, _ = joins._filter_shared_attribute(left_df, right_df, *pairs, attribute)
    return joins._frame_join(
        left_df, right_df, pairs, None, how, lsuffix, rsuffix, predicate, on_attribute=attributes
    )[0]


def sjoin_nearest(
    left_df: Any,
    right_df: Any,
    how: str = "inner",
    max_distance: float | None = None,
    lsuffix: str = "left",
    rsuffix: str = "right",
    distance_col: str | None = None,
    exclusive: bool = False,
    *,
    k: int = 1,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Any:
    """`geopandas.sjoin_nearest`, with the `k` nearest and all that tie with the last of them.

    A geographic CRS needs `metric`: "ellipsoid" or "sphere" for metres between points, or "planar".
    """
    joins = geopandas_joins()
    _check_frames(left_df, right_df, how, (lsuffix, rsuffix))
    surface = _crs.select_predicate_surface(left_df.crs, right_df.crs, ("left", "right"), "dwithin", metric)
    step = -1 if how == "right" else 1
    queries, targets = [_objects(left_df), _objects(right_df)][::step]
    names = ("right", "left") if how == "right" else ("left", "right")
    call = Call("nearest", backend, threads, progress)
    pairs, distances = nearest_with_ties(queries, targets, k, max_distance, exclusive, surface, call, names)
    joined, distances = joins._frame_join(
        left_df, right_df, tuple(pairs[::step]), distances, how, lsuffix, rsuffix, None
    )
    if distance_col is not None:
        joined[distance_col] = distances
    return joined
