"""Nearest neighbours, in the plane and on lon/lat."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import shapely
import tacheo
from scipy.spatial import cKDTree
from sklearn.neighbors import BallTree

from .harness import Case
from .inputs import MILLION, Floats, clustered, label, layer, query_memory, uniform

EARTH = 6_371_010


def _same_distances(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours[1].ravel(), np.ravel(theirs), rtol=1e-9, atol=1e-12)


def nearest_case(name: str, x: Floats, y: Floats, k: int, target: float = 1) -> Case:
    workers = -1 if len(x) > 1000 else 1
    return Case(
        f"nearest, {label(len(x))} x {label(len(y))} {name}, k = {k}",
        partial(tacheo.nearest, x, y, k=k),
        {"cKDTree": lambda: cKDTree(y).query(x, k, workers=workers)[0]},
        _same_distances,
        target,
        query_memory(len(x) + len(y)),
    )


def points() -> Iterator[Case]:
    for k in (1, 8):
        yield nearest_case("points", uniform(MILLION), uniform(MILLION, 2), k, 5)
        yield nearest_case("clustered", clustered(MILLION), clustered(MILLION, 2), k, 3)
    for count in (10_000, 100):
        yield nearest_case("points", uniform(count), uniform(count, 2), 1)


def _by_strtree(x: Any, y: Any) -> Any:
    return shapely.STRtree(y).query_nearest(x, return_distance=True, all_matches=False)[1]


def shapes() -> Iterator[Case]:
    for left, right in (("ne_places", "ne_rivers"), ("ne_places", "ne_states"), ("ne_lakes", "ne_rivers")):
        x, y = layer(left), layer(right)
        yield Case(
            f"nearest {right} to {left}",
            partial(tacheo.nearest, x, y),
            {"STRtree": partial(_by_strtree, x, y)},
            _same_distances,
            5,
        )


def _places(count: int, seed: int) -> Floats:
    places = uniform(count, seed, (-180, -1, 180, 1))
    places[:, 1] = np.degrees(np.arcsin(places[:, 1]))
    return places


def lonlat() -> Iterator[Case]:
    x, y = _places(200_000, 1), _places(200_000, 2)
    radians = np.radians(x[:, ::-1])

    def tree() -> Any:
        return BallTree(np.radians(y[:, ::-1]), metric="haversine")

    # The ellipsoid is up to 0.6% from the peer's sphere.
    for metric, slack in (("sphere", 1e-7), ("ellipsoid", 0.01)):
        yield Case(
            f"nearest, 200K places, {metric}",
            partial(tacheo.nearest, x, y, metric=metric),
            {"BallTree": lambda: tree().query(radians)[0] * EARTH},
            partial(lambda slack, ours, theirs: np.allclose(ours[1], theirs, rtol=slack), slack),
            5,
        )
        yield Case(
            f"within 100 km, 200K places, {metric}",
            partial(tacheo.within_distance, x, y, dist=1e5, metric=metric),
            {"BallTree": lambda: tree().query_radius(radians, 1e5 / EARTH)},
            partial(
                lambda slack, ours, theirs: abs(len(ours.indices) / sum(map(len, theirs)) - 1) <= slack, slack
            ),
            5,
        )
