"""Fast, exact spatial computations: distances and neighbours, predicates and joins, terrain metrics."""

from ._accelerate import accelerate
from ._frames import sjoin, sjoin_nearest
from ._geometries import Geometries
from ._joins import count, join
from ._matches import Matches
from ._predicates import (
    contains,
    contains_properly,
    covered_by,
    covers,
    crosses,
    disjoint,
    dwithin,
    equals,
    equals_exact,
    intersects,
    overlaps,
    relate,
    relate_pattern,
    touches,
    within,
)
from ._proximity import distance, nearest, within_distance
from ._runtime import BackendInfo, Event, backends, events, set_backend, set_threads
from ._terrain import SurfaceFit, fit_surface, surface_metrics

__version__ = "0.1.0"

__all__ = [
    "BackendInfo",
    "Event",
    "Geometries",
    "Matches",
    "SurfaceFit",
    "accelerate",
    "backends",
    "contains",
    "contains_properly",
    "count",
    "covered_by",
    "covers",
    "crosses",
    "disjoint",
    "distance",
    "dwithin",
    "equals",
    "equals_exact",
    "events",
    "fit_surface",
    "intersects",
    "join",
    "nearest",
    "overlaps",
    "relate",
    "relate_pattern",
    "set_backend",
    "set_threads",
    "sjoin",
    "sjoin_nearest",
    "surface_metrics",
    "touches",
    "within",
    "within_distance",
]
