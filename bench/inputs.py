"""Seeded inputs, and the comparisons that several suites share."""

import functools
from collections.abc import Callable
from typing import Any

import geopandas
import numpy as np
import shapely
import tacheo
from numpy.typing import NDArray

from .harness import data_file

Floats = NDArray[np.float64]
MILLION = 1_000_000


def label(count: int) -> str:
    return (
        f"{count // MILLION}M" if count >= MILLION else f"{count // 1000}K" if count >= 1000 else str(count)
    )


@functools.cache
def frame(name: str) -> Any:
    return geopandas.read_parquet(data_file("vector", f"{name}.parquet"))


def layer(name: str) -> Any:
    return np.asarray(frame(name).geometry.array)


def uniform(count: int, seed: int = 1, bounds: Any = (0, 0, 1, 1)) -> Floats:
    return np.random.default_rng(seed).uniform(bounds[:2], bounds[2:], (count, 2))


def clustered(count: int, seed: int = 1) -> Floats:
    """Two hundred towns of very different spread, and one point far from all of them."""
    towns = np.random.default_rng(0)
    centres, spreads = towns.random((200, 2)), 10 ** towns.uniform(-2.7, -1.5, (200, 1))
    random = np.random.default_rng(seed)
    town = random.integers(200, size=count)
    points: Floats = centres[town] + spreads[town] * random.normal(size=(count, 2))
    points[0] = 1e9
    return points


def regular_polygons(centres: Floats, radius: float, sides: int = 16) -> Any:
    angles = np.arange(sides) * 2 * np.pi / sides
    return shapely.polygons(centres[:, None] + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def same_pairs(ours: Any, theirs: Any) -> bool:
    ours = ours.pairs() if isinstance(ours, tacheo.Matches) else ours
    return np.array_equal(ours[0] << 32 | ours[1], np.sort(theirs[0].astype(np.int64) << 32 | theirs[1]))


def query_memory(vertices: int) -> Callable[[Any], int]:
    """The result, twice the input's coordinates, and 64 MiB."""

    def bound(result: Any) -> int:
        arrays = (result.offsets, result.indices) if isinstance(result, tacheo.Matches) else result
        size = sum(array.nbytes for array in arrays) if isinstance(arrays, tuple) else arrays.nbytes
        return int(size + 2 * 16 * vertices + (64 << 20))

    return bound


def vertices_in(*layers: Any) -> int:
    return sum(
        len(rows) if rows.ndim == 2 else int(shapely.get_num_coordinates(rows).sum()) for rows in layers
    )
