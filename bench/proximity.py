"""Distances and neighbours."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import tacheo
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from .harness import Case
from .inputs import MILLION, Floats, clustered, label, query_memory, same_pairs, uniform


def dense() -> Iterator[Case]:
    for count, target in ((8000, 4.5), (1000, 1), (100, 1)):
        x, y = uniform(count), uniform(count, 2)
        yield Case(
            f"distance {count} x {count}",
            partial(tacheo.distance, x, y),
            {"cdist": partial(cdist, x, y)},
            target=target,
            memory_bound=query_memory(2 * count),
        )


def radius_case(name: str, points: Floats, dist: float, target: float = 1) -> Case:
    def agree(ours: tacheo.Matches, theirs: Any) -> bool:
        pairs = ours.pairs()
        return same_pairs(pairs[:, pairs[0] < pairs[1]], theirs.T)

    return Case(
        f"radius, {label(len(points))} {name}",
        partial(tacheo.within_distance, points, dist=dist),
        {"cKDTree": lambda: cKDTree(points).query_pairs(dist, output_type="ndarray")},
        agree,
        target,
        query_memory(len(points)),
    )


def radius_for(neighbours: int, count: int) -> float:
    return float(np.sqrt(neighbours / np.pi / count))


def radius() -> Iterator[Case]:
    yield radius_case("points, 16 neighbours", uniform(MILLION), radius_for(16, MILLION), 5)
    yield radius_case("clustered points and an outlier", clustered(MILLION), 4e-4, 3)
    for count in (10_000, 100):
        yield radius_case("points, 16 neighbours", uniform(count), radius_for(16, count))
