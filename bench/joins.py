"""Joins of real layers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import geopandas
import numpy as np
import shapely
import tacheo

from .engines import wkb_peers
from .harness import Case, Work
from .inputs import (
    MILLION,
    frame,
    label,
    layer,
    query_memory,
    regular_polygons,
    same_pairs,
    uniform,
    vertices_in,
)

_CONVERSE = {"within": "contains", "contains": "within", "covers": "covered_by", "covered_by": "covers"}
_POLYGON_LAYERS = ("ne_states", "nybb", "boston_tracts")
_LAYER_JOINS = (
    ("ne_states", "intersects", "ne_states", 10),
    ("ne_states", "touches", "ne_states", 20),
    ("ne_rivers", "intersects", "ne_states", 8),
    ("ne_rivers", "crosses", "ne_states", 8),
)


def strtree(left: Any, right: Any, predicate: str, **arguments: Any) -> Work:
    return lambda: shapely.STRtree(right).query(left, predicate, **arguments)


def strtree_reversed(left: Any, right: Any, predicate: str, **arguments: Any) -> Work:
    return lambda: strtree(right, left, _CONVERSE.get(predicate, predicate), **arguments)()[::-1]


def _points_over(name: str, count: int) -> Any:
    return uniform(count, bounds=shapely.total_bounds(layer(name)))


def _valid(name: str) -> Any:
    """GEOS may raise on an invalid polygon, so the comparison leaves those out."""
    return layer(name)[shapely.is_valid(layer(name))]


def points_in_polygons() -> Iterator[Case]:
    for name in _POLYGON_LAYERS:
        for count in (MILLION, 10_000, 100):
            polygons, array = layer(name), _points_over(name, count)
            points = shapely.points(array)
            # Preparing the polygons is GEOS's faster direction, but for a handful of points.
            peers = {"STRtree of points": strtree_reversed(points, polygons, "intersects")}
            if count == 100:
                peers["STRtree of polygons"] = strtree(points, polygons, "intersects")
            memory = query_memory(vertices_in(array, polygons))
            for form, rows, target in (("Shapely", points, 12), ("array", array, 25)):
                join = partial(tacheo.join, rows, polygons)
                yield Case(
                    f"{label(count)} points ({form}) in {name}",
                    join,
                    peers,
                    same_pairs,
                    target if count == MILLION else 1,
                    memory,
                )


def layers() -> Iterator[Case]:
    small = (("nc", "touches", "nc", 1), ("boston_tracts", "intersects", "boston_tracts", 1))
    for left_name, predicate, right_name, target in _LAYER_JOINS + small:
        left, right = _valid(left_name), _valid(right_name)
        peers = {"STRtree": strtree(left, right, predicate)}
        if left_name != right_name:
            peers["STRtree, reversed"] = strtree_reversed(left, right, predicate)
        join = partial(tacheo.join, left, right, predicate)
        yield Case(
            f"{left_name} {predicate} {right_name}",
            join,
            peers,
            same_pairs,
            target,
            query_memory(vertices_in(left, right)),
        )


def buildings() -> Iterator[Case]:
    for name in _POLYGON_LAYERS:
        centres, polygons = _points_over(name, MILLION), _valid(name)
        squares = regular_polygons(centres, np.ptp(centres[:, 0]) / 20_000, 4)
        yield Case(
            f"1M small squares within {name}",
            partial(tacheo.join, squares, polygons, "within"),
            {"STRtree of squares": strtree_reversed(squares, polygons, "within")},
            same_pairs,
        )


def engines() -> Iterator[Case]:
    def from_wkb(name: str, left: Any, predicate: str, right: Any) -> Case:
        oracle = strtree_reversed(left, right, predicate)
        left, right = shapely.to_wkb(left), shapely.to_wkb(right)
        peers, notes = wkb_peers(left, predicate, right)
        return Case(
            f"WKB: {name}",
            lambda: tacheo.join(left, right, predicate).pairs(),
            peers,
            same_pairs,
            2,
            oracle=oracle,
            notes=notes,
        )

    for name in _POLYGON_LAYERS:
        yield from_wkb(
            f"1M points in {name}", shapely.points(_points_over(name, MILLION)), "intersects", _valid(name)
        )
    for left, predicate, right, _ in _LAYER_JOINS:
        yield from_wkb(f"{left} {predicate} {right}", _valid(left), predicate, _valid(right))


def _same_rows(ours: Any, theirs: Any) -> bool:
    return bool(ours.equals(theirs.iloc[np.lexsort((theirs["index_right"], theirs.index))]))


def _by_geopandas(left: Any, right: Any, predicate: str) -> Any:
    for side in (left, right):
        side.geometry.array._sindex = None  # nothing is kept between repeats
    return geopandas.sjoin(left, right, predicate=predicate)


def _accelerated(left: Any, right: Any, predicate: str) -> Any:
    with tacheo.accelerate():
        return _by_geopandas(left, right, predicate)


def frames() -> Iterator[Case]:
    for name, count in [*((name, MILLION) for name in _POLYGON_LAYERS), ("nc", 10_000), ("nc", 100)]:
        polygons = frame(name)
        polygons = polygons[[polygons.columns[0], polygons.geometry.name]]
        points = geopandas.GeoDataFrame(
            {"id": np.arange(count)}, geometry=shapely.points(_points_over(name, count)), crs=polygons.crs
        )
        peers: dict[str, Work] = {"GeoPandas": partial(_by_geopandas, points, polygons, "within")}
        title = f"{label(count)} points within {name}"
        yield Case(
            f"sjoin, {title}",
            partial(tacheo.sjoin, points, polygons, predicate="within"),
            peers,
            _same_rows,
            8 if count == MILLION else 1,
        )
        yield Case(
            f"accelerate(), {title}", partial(_accelerated, points, polygons, "within"), peers, _same_rows
        )
