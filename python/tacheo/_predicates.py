"""Exact predicates, row by row. A single geometry on either side is compared with every row of the other."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import per_row, text
from ._call import Call, Progress
from ._geometries import to_operands


class _Predicate(Protocol):
    def __call__(
        self,
        a: Any,
        b: Any,
        *,
        backend: str | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> NDArray[np.bool_]: ...


def _evaluate(
    name: str,
    a: Any,
    b: Any,
    backend: str | None,
    threads: int | None,
    progress: Progress,
    distances: NDArray[np.float64] | None = None,
    pattern: str = "",
    metric: str | None = None,
) -> NDArray[np.bool_]:
    with Call(name, backend, threads, progress) as options:
        a_rows, b_rows, surface = to_operands(a, b, ("a", "b"), name, metric, options)
        return _core.evaluate(a_rows, b_rows, name, distances, surface, pattern, callable(progress), options)


def _predicate(name: str, meaning: str) -> _Predicate:
    def predicate(
        a: Any, b: Any, *, backend: str | None = None, threads: int | None = None, progress: Progress = None
    ) -> NDArray[np.bool_]:
        return _evaluate(name, a, b, backend, threads, progress)

    predicate.__name__ = predicate.__qualname__ = name
    predicate.__doc__ = f"For each row, whether {meaning}. False where either is missing."
    return predicate


intersects = _predicate("intersects", "`a` and `b` share a point")
disjoint = _predicate("disjoint", "`a` and `b` share no point")
within = _predicate("within", "`a` lies in `b` and their interiors meet")
contains = _predicate("contains", "`b` lies in `a` and their interiors meet")
contains_properly = _predicate("contains_properly", "`b` lies in the interior of `a`")
covers = _predicate("covers", "`b` lies in `a`, boundary included")
covered_by = _predicate("covered_by", "`a` lies in `b`, boundary included")
touches = _predicate("touches", "`a` and `b` meet but their interiors do not")
crosses = _predicate(
    "crosses", "one passes partly through the other, and they meet in less than the higher dimension"
)
overlaps = _predicate("overlaps", "`a` and `b` share part of each, and all three have one dimension")
equals = _predicate("equals", "`a` and `b` are the same set of points")


def equals_exact(
    a: Any,
    b: Any,
    tolerance: ArrayLike = 0.0,
    *,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.bool_]:
    """For each row, whether type and structure agree and each pair of vertices is within `tolerance`."""
    return _evaluate("equals_exact", a, b, backend, threads, progress, per_row(tolerance, "tolerance"))


def dwithin(
    a: Any,
    b: Any,
    distance: ArrayLike,
    *,
    metric: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.bool_]:
    """For each row, whether `a` and `b` are at most `distance` apart: one number, or one for each row.

    A geographic CRS needs `metric`: "ellipsoid" or "sphere" for metres between points, or "planar".
    """
    return _evaluate(
        "dwithin", a, b, backend, threads, progress, per_row(distance, "distance"), metric=metric
    )


def relate_pattern(
    a: Any,
    b: Any,
    pattern: str,
    *,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.bool_]:
    """For each row, whether the DE-9IM matrix fits `pattern`: nine of T, F, *, 0, 1 and 2."""
    return _evaluate("relate_pattern", a, b, backend, threads, progress, pattern=text(pattern, "pattern"))


def relate(
    a: Any, b: Any, *, backend: str | None = None, threads: int | None = None, progress: Progress = None
) -> NDArray[np.object_]:
    """For each row, the DE-9IM matrix as nine characters. None where either is missing."""
    with Call("relate", backend, threads, progress) as options:
        a_rows, b_rows, _ = to_operands(a, b, ("a", "b"), "relate_pattern", None, options)
        distinct, places = _core.relate(a_rows, b_rows, callable(progress), options)
    return np.array(distinct, dtype=object)[places]
