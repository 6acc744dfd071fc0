"""Inputs that nothing was tuned to, and the jobs that the sweep runs on them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from .inputs import MILLION, label, regular_polygons, uniform
from .proximity import radius_for
from .terrain import landscape

SIZES = (100, 10_000, 10 * MILLION)


class Input:
    """An (n, 2) array of points, a column of Shapely objects, or heights. It is made on first use."""

    def __init__(self, make: Callable[[], Any], **on_disk: Any) -> None:
        self._make = make
        self.on_disk = on_disk  # GeoTIFF options

    @cached_property
    def rows(self) -> Any:
        return self._make()

    @cached_property
    def objects(self) -> Any:
        return shapely.points(self.rows) if self.rows.ndim == 2 else self.rows


@dataclass
class Job:
    """Its answer is one number: the sum of the distances, or how many pairs, rows or cells came out."""

    name: str
    operation: str
    inputs: tuple[Input, ...]
    distance: float = 0


def star(vertices: int, spikiness: float, turn: float = 0) -> Any:
    angles = turn + np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    radii = 0.4 + 0.05 * np.sin(9 * angles) + spikiness * np.random.default_rng(1).random(vertices)
    return np.array([shapely.Polygon(0.5 + radii[:, None] * np.c_[np.cos(angles), np.sin(angles)])])


def holed(holes: int) -> Any:
    side = int(np.sqrt(holes))
    centres = (np.indices((side, side)).reshape(2, -1).T + 0.5) / side
    rings = shapely.get_exterior_ring(regular_polygons(centres, 0.3 / side, 8))
    return np.array([shapely.Polygon(shapely.box(0, 0, 1, 1).exterior, rings)])


def diagonals(count: int, seed: int) -> Any:
    starts = uniform(count, seed) * (1, 0)
    return shapely.linestrings(np.stack([starts, starts + 0.5], axis=1))


def _scattered(parts: int) -> Any:
    """Multipolygons that each reach all over, as a dissolved layer's do."""
    side = int(np.sqrt(parts))
    centres = np.random.default_rng(4).permutation(np.indices((side, side)).reshape(2, -1).T + 0.5) / side
    squares = regular_polygons(centres, 0.3 / side, 4)
    return shapely.multipolygons(squares, indices=np.arange(side**2) // (4 * side))


def _bands(count: int) -> Any:
    discs = shapely.buffer(shapely.Point(0.5, 0.5), np.linspace(0, 0.5, count + 1), quad_segs=32)
    return shapely.difference(discs[1:], discs[:-1])


def _comb(teeth: int, shift: float) -> Any:
    x = np.repeat(np.arange(teeth), 2) * 4.0
    tips = np.tile([0, 1e6], teeth)
    return np.array([shapely.LineString(np.c_[x + tips + shift, tips + shift + 1e-6])])


def _point_jobs(count: int) -> Iterator[Job]:
    def pair(arrange: Callable[[Any], Any]) -> tuple[Input, Input]:
        return Input(lambda: arrange(uniform(count))), Input(lambda: arrange(uniform(count, 2)))

    shuffled = pair(np.asarray)
    in_plane = radius_for(1, count)
    few = Input(lambda: uniform(min(count, 10 * MILLION // count), 2))
    yield Job("points", "distance", (shuffled[0], few))
    for name, inputs, distance in (
        ("shuffled", shuffled, in_plane),
        ("sorted", pair(lambda xy: xy[np.argsort(xy[:, 1])]), in_plane),
        ("on 50 spots", (shuffled[0], Input(lambda: uniform(50, 2)[np.arange(count) % 50])), in_plane),
        ("on a level line", pair(lambda xy: xy * (1, 0)), 0.5 / count),
        ("on a diagonal", pair(lambda xy: xy[:, [0, 0]]), 0.7 / count),
    ):
        yield Job(f"points {name}", "radius", inputs, distance)
        yield Job(f"points {name}", "nearest", inputs)


def _layer_jobs(count: int) -> Iterator[Job]:
    most = min(count, MILLION)
    points = Input(lambda: uniform(count))
    tiny, other_tiny = (
        Input(lambda: regular_polygons(uniform(most, 2), 0.5 / np.sqrt(most), 4)),
        Input(
            lambda: regular_polygons(
                uniform(most, 2) + uniform(most, 3) / np.sqrt(most), 0.5 / np.sqrt(most), 4
            )
        ),
    )
    giant = Input(lambda: star(most, 1 / most))
    shapes = {
        "a giant polygon": giant,
        "tiny polygons": other_tiny,
        "holes": Input(lambda: holed(min(count, 10_000))),
        "diagonals": Input(lambda: diagonals(min(count, 200), 3)),
        "scattered parts": Input(lambda: _scattered(min(count, 100_000))),
        "contour bands": Input(lambda: _bands(min(count // 10, 200))),
    }
    for name, layer in (shapes | {"a spiky star": Input(lambda: star(min(count, 3000), 0.1))}).items():
        yield Job(f"points, {name}", "intersects", (points, layer))
    yield Job("tiny polygons, points", "count", (tiny, points))
    yield Job("points, tiny polygons", "nearest", (points, tiny))
    yield Job("points, scattered parts", "nearest", (points, shapes["scattered parts"]))
    yield Job("points, a giant polygon", "row-wise", (points, giant))
    for name, layer in shapes.items():
        yield Job(f"tiny polygons, {name}", "intersects", (tiny, layer))
    for operation in ("touches", "row-wise"):
        yield Job("tiny polygons, tiny polygons", operation, (tiny, other_tiny))
    yield Job("two giant polygons", "relate", (giant, Input(lambda: star(most, 1 / most, 0.1))))
    if count <= 10_000:
        few = min(count, 3000)
        yield Job(
            "diagonals, diagonals",
            "intersects",
            (Input(lambda: diagonals(few, 3)), Input(lambda: diagonals(few, 4))),
        )
        yield Job("points, diagonals", "nearest", (points, Input(lambda: diagonals(few, 4))))
        yield Job(
            "slanting combs",
            "intersects",
            (Input(lambda: _comb(count // 2, 0)), Input(lambda: _comb(count // 2, 0.5))),
        )


def _raster_jobs(count: int) -> Iterator[Job]:
    side = int(np.sqrt(count))

    def heights(rows: int = side) -> Any:
        return np.resize(landscape(), (rows, count // rows))

    def mostly_nodata() -> Any:
        return np.where(np.add(*np.indices((side, count // side))) < side // 2 + 3, heights(), np.nan)

    for name, dem in (
        ("3 rows", Input(lambda: heights(3))),
        ("3 columns", Input(lambda: heights(count // 3))),
        ("striped", Input(heights, blockysize=1, compress="deflate")),
        ("in one strip", Input(heights, blockysize=side, compress="lzw")),
        ("mostly NoData", Input(mostly_nodata, nodata=np.nan)),
    ):
        yield Job(f"cells {name}", "slope", (dem,))


def jobs() -> Iterator[Job]:
    """Layers stop at a million polygons or vertices, and distance matrices at ten million values."""
    for count in SIZES:
        for make in (_point_jobs, _layer_jobs, _raster_jobs):
            for job in make(count):
                job.name = f"{label(count)} {job.operation}: {job.name}"
                yield job
