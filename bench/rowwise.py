"""Row-wise predicates."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import shapely
import tacheo

from .harness import Case, Work
from .inputs import MILLION, label, layer, regular_polygons, uniform


def _cases(name: str, predicate: str, a: Any, b: Any, targets: tuple[float, float]) -> Iterator[Case]:
    peers: dict[str, Work] = {"Shapely": partial(getattr(shapely, predicate), a, b)}
    ours = getattr(tacheo, predicate)
    yield Case(f"{label(len(a))} {name} (Shapely)", partial(ours, a, b), peers, target=targets[0])
    converted = partial(ours, tacheo.Geometries(a), tacheo.Geometries(b))
    yield Case(f"{label(len(a))} {name} (Geometries)", converted, peers, target=targets[1])


def _gon_pairs(count: int, spread: float) -> tuple[Any, Any]:
    """The boxes of unit 16-gons overlap when both offsets are under 2."""
    centres = uniform(count) * 1000
    return regular_polygons(centres, 1), regular_polygons(centres + (2 * uniform(count, 2) - 1) * spread, 1)


def predicates() -> Iterator[Case]:
    for count, targets in ((MILLION, (2, 10)), (100, (1, 1))):
        corners = uniform(count) * 1000
        boxes = shapely.box(*corners.T, *(corners + 1).T)
        points = shapely.points(corners + uniform(count, 2) * np.sqrt(2))
        yield from _cases("boxes contain points", "contains", boxes, points, targets)
    yield from _cases("16-gons intersect", "intersects", *_gon_pairs(200_000, 2), (4, 10))
    yield from _cases("16-gons, 80% box rejects", "intersects", *_gon_pairs(20_000, 2 * np.sqrt(5)), (4, 10))
    yield from _cases("16-gons intersect", "intersects", *_gon_pairs(100, 2), (1, 1))
    for predicate in ("overlaps", "touches", "relate"):
        yield from _cases(f"16-gons, {predicate}", predicate, *_gon_pairs(10_000, 2), (1, 1))
    states, rivers = layer("ne_states"), layer("ne_rivers")[:100]
    crossed = np.repeat(rivers, len(states)), np.tile(states, len(rivers))
    yield from _cases("rivers, states of a cross join", "intersects", *crossed, (1, 1))
    yield from _cases("states intersect a box", "intersects", states, [shapely.box(0, 40, 10, 50)], (1, 1))
