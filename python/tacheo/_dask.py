"""Joins and terrain on Dask. Each task uses one thread unless told otherwise, as Dask fills the cores."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._call import Call
from ._geometries import Geometries
from ._joins import join
from ._layout import Layout


def _to_parts(frame: Any) -> list[Any]:
    import dask

    return (
        list(frame.to_delayed()) if dask.is_dask_collection(frame) else [dask.delayed(frame, traverse=False)]
    )


def _get_meta(frame: Any) -> Any:
    import dask

    return frame._meta if dask.is_dask_collection(frame) else frame.iloc[:0]


def _compute_bounds(frame: Any) -> tuple[float, float, float, float]:
    """Unlike `total_bounds`, this includes the holes of invalid polygons that lie outside their shells."""
    return _core.compute_bounds(Geometries(frame, threads=1)._rows)


def _find_partners(kept: list[Any], others: list[Any], max_distance: float) -> list[Any]:
    """For each of `kept`, the indices of the `others` that it could match.

    The bounds are computed from the data, because `spatial_partitions` goes stale when geometries change.
    """
    import dask
    import shapely

    bounds = dask.compute(*map(dask.delayed(_compute_bounds), kept + others))
    boxes = shapely.box(*np.transpose(bounds))
    return list(join(boxes[: len(kept)], boxes[len(kept) :], "dwithin", distance=max_distance, backend="cpu"))


def _join_parts(local_join: Callable[[Any, Any], Any], keeps_right: bool, kept: Any, *others: Any) -> Any:
    import pandas

    other = others[0] if len(others) == 1 else pandas.concat(others)
    return local_join(other, kept) if keeps_right else local_join(kept, other)


def lazy_join(
    left: Any, right: Any, how: str, distance: Any, is_planar: bool, local_join: Callable[[Any, Any], Any]
) -> Any:
    """One task for each partition of the side whose geometry the result keeps."""
    import dask
    import dask.dataframe

    if np.ndim(distance) > 0:
        raise ValueError("with Dask frames, distance must be one number")
    meta = local_join(_get_meta(left), _get_meta(right))
    kept, other = (right, left) if how == "right" else (left, right)
    join_parts = partial(_join_parts, local_join, how == "right")
    if how != "inner":
        # Any row may match nothing, so the declared types are those that can hold a missing value.
        kept_sample = kept._meta_nonempty if dask.is_dask_collection(kept) else kept.iloc[:1]
        meta = join_parts(kept_sample, _get_meta(other)).iloc[:0]
    kept_parts, other_parts = _to_parts(kept), _to_parts(other)
    partners = (
        _find_partners(kept_parts, other_parts, distance or 0.0)
        if is_planar and len(other_parts) > 1
        else [range(len(other_parts))] * len(kept_parts)
    )
    task = dask.delayed(join_parts, name="sjoin")
    # A part without partners still joins one, so that its dtypes are those of real data.
    parts = [
        task(part, *([other_parts[i] for i in indices] or other_parts[:1]))
        for part, indices in zip(kept_parts, partners, strict=True)
        if len(indices) > 0 or how != "inner"
    ]
    # By default Dask turns object columns into strings, and a boolean column with missing values is one.
    with dask.config.set({"dataframe.convert-string": False}):
        return dask.dataframe.from_delayed(parts or [dask.delayed(meta)], meta=meta, verify_meta=False)


def _peak_of(block: Any, layout: Layout) -> NDArray[np.float64]:
    with Call("peak", "cpu", 1, False) as options:
        return np.full((1, 1), layout.make_heights(block).peak(options))


def _compute_block(
    block: Any,
    peak: float,
    *,
    make_plan: Callable[[], _core.TerrainPlan],
    layout: Layout,
    edges: list[list[int]],
    halo: tuple[int, int],
    is_double: bool,
    call: dict[str, Any],
    block_id: tuple[int, int, int],
) -> NDArray[Any]:
    (top, bottom), (left, right) = (edges[axis][index : index + 2] for axis, index in enumerate(block_id[1:]))
    heights = layout.make_heights(block, max(0, top - halo[0]), max(0, left - halo[1]))
    with Call("surface_metrics", progress=False, **call) as options:
        return np.stack(
            make_plan().compute(
                heights, _core.Window(top, left, bottom - top, right - left), is_double, float(peak), options
            )
        )


def lazy_layers(
    cells: Any,
    layout: Layout,
    make_plan: Callable[[], _core.TerrainPlan],
    is_double: bool,
    call: dict[str, Any],
) -> list[Any]:
    """Each chunk is computed with its halo, so there are no seams."""
    import dask.array
    from dask.array.overlap import ensure_minimum_chunksize, overlap

    plan = make_plan()
    reach = plan.with_halo(_core.Window(0, 0, 0, 0))
    halo = reach.rows, reach.columns
    cells = cells.rechunk(tuple(map(ensure_minimum_chunksize, halo, cells.chunks)))
    peak = (
        cells.map_blocks(_peak_of, layout, chunks=(1, 1), meta=np.empty((0, 0))).max()
        if plan.needs_peak()
        else 0.0
    )
    edges = [[0, *accumulate(sizes)] for sizes in cells.chunks]
    stacked = dask.array.map_blocks(
        partial(
            _compute_block,
            make_plan=make_plan,
            layout=layout,
            edges=edges,
            halo=halo,
            is_double=is_double,
            call=call,
        ),
        overlap(cells, dict(enumerate(halo)), "none"),
        peak,
        new_axis=0,
        chunks=((len(plan.names()),), *cells.chunks),
        meta=np.empty((0, 0, 0), np.float64 if is_double else np.float32),
    )
    return list(stacked)
