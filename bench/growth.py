"""Time and memory at ten times the input."""

from collections.abc import Callable, Iterator
from functools import partial

import tacheo

from .harness import Case, Work
from .inputs import MILLION, query_memory, regular_polygons, uniform
from .proximity import radius_for
from .terrain import landscape, metrics


def cases() -> Iterator[Case]:
    polygons = tacheo.Geometries(regular_polygons(uniform(2000, 2), 0.01, 50))
    jobs: dict[str, Callable[[int], Work]] = {
        "radius": lambda n: partial(tacheo.within_distance, uniform(n), dist=radius_for(16, n)),
        "nearest": lambda n: partial(tacheo.nearest, uniform(n), uniform(n, 2)),
        "points in polygons": lambda n: partial(tacheo.join, uniform(n), polygons),
        "slope": lambda n: metrics(landscape(n // 2000, 2000)),
    }
    for name, prepare in jobs.items():
        memory = None if name == "slope" else query_memory((20 if name == "nearest" else 10) * MILLION)
        yield Case(
            f"{name}, 10M beside 1M",
            prepare(10 * MILLION),
            {"Tacheo, 1M": prepare(MILLION)},
            lambda *_: True,
            1 / 12,
            memory,
        )
