"""The parts that `accelerate()` puts in place of GeoPandas' own."""

import functools
from collections.abc import Callable
from typing import Any

import geopandas.array
import numpy as np
import shapely
from geopandas.array import GeometryArray
from geopandas.sindex import SpatialIndex
from numpy.typing import NDArray

from . import _core, _predicates
from ._call import Call
from ._frames import geopandas_joins
from ._geometries import Geometries
from ._joins import join
from ._proximity import nearest_with_ties

_ROW_WISE = frozenset(
    [
        "intersects",
        "disjoint",
        "within",
        "contains",
        "contains_properly",
        "covers",
        "covered_by",
        "touches",
        "crosses",
        "overlaps",
        "equals",
        "equals_exact",
        "dwithin",
        "relate",
        "relate_pattern",
    ]
)

_own_binary_method = GeometryArray._binary_method
_own_predicate_query = geopandas_joins()._geom_predicate_query


def _answer(operation: str, by_tacheo: Callable[[], Any], by_shapely: Callable[[], Any]) -> Any:
    try:
        return by_tacheo()
    except (TypeError, ValueError) as refusal:
        reason = str(refusal)
    # Shapely goes first, so that input which it also refuses gets its usual error.
    answer = by_shapely()
    _core.record_fallback(operation, "shapely", reason)
    return answer


def _geometry_column(values: Any) -> NDArray[np.object_]:
    """Refuses what Tacheo takes and Shapely does not, such as numbers and WKB."""
    column = np.atleast_1d(np.asarray(values, dtype=object))
    if column.ndim != 1 or not shapely.is_valid_input(column[:1]).all():
        raise TypeError("the operand is not a column of Shapely geometries")
    return column


def _row_wise(operation: str, left: Any, right: Any, by_shapely: Callable[[], Any], **arguments: Any) -> Any:
    def by_tacheo() -> Any:
        if operation not in _ROW_WISE:
            raise ValueError(f"Tacheo has no row-wise {operation}")
        return getattr(_predicates, operation)(np.asarray(left), _geometry_column(right), **arguments)

    return _answer(operation, by_tacheo, by_shapely)


def _binary_method(op: str, left: Any, right: Any, **arguments: Any) -> Any:
    if isinstance(right, GeometryArray):
        if len(left) != len(right):
            return _own_binary_method(op, left, right, **arguments)  # raises
        if not geopandas.array._check_crs(left, right):
            geopandas.array._crs_mismatch_warn(left, right, stacklevel=7)
        right = np.asarray(right)
    return _row_wise(op, left, right, lambda: _own_binary_method(op, left, right, **arguments), **arguments)


def _relate(self: Any, other: Any) -> Any:
    return _row_wise("relate", self, other, lambda: shapely.relate(self._data, np.asarray(other)))


def _relate_pattern(self: Any, other: Any, pattern: Any) -> Any:
    by_shapely = functools.partial(shapely.relate_pattern, self._data, np.asarray(other), pattern)
    return _row_wise("relate_pattern", self, other, by_shapely, pattern=pattern)


def _is_accelerated() -> bool:
    return geopandas.array.SpatialIndex is _Index


class _Tree:
    """Stands in for Shapely's STRtree, and defers to one once the acceleration has ended."""

    def __init__(self, geometries: NDArray[np.object_]) -> None:
        self.geometries = geometries
        self._is_unused = True

    @functools.cached_property
    def rows(self) -> Geometries:
        return Geometries(self.geometries)

    @functools.cached_property
    def _strtree(self) -> Any:
        return shapely.STRtree(self.geometries)

    @functools.cached_property
    def _size(self) -> int:
        return int(
            np.count_nonzero(~(shapely.is_missing(self.geometries) | shapely.is_empty(self.geometries)))
        )

    def __len__(self) -> int:
        return self._size

    def query(self, geometry: Any, predicate: str | None = None, distance: Any = None) -> Any:
        def by_tacheo() -> Any:
            # One geometry may be the only query, as in clip(), which would not repay keeping every row.
            rows = self.geometries if self._is_unused and not np.ndim(geometry) else self.rows
            self._is_unused = False
            matches = join(_geometry_column(geometry), rows, predicate, distance=distance)
            return matches.pairs() if np.ndim(geometry) else matches.indices.astype(np.intp)

        def by_shapely() -> Any:
            found = self._strtree.query(geometry, predicate=predicate, distance=distance)
            return found[..., np.lexsort(np.atleast_2d(found)[::-1])] if _is_accelerated() else found

        return _answer("join", by_tacheo, by_shapely) if _is_accelerated() else by_shapely()

    def query_nearest(
        self, geometry: Any, max_distance: Any, return_distance: bool, all_matches: bool, exclusive: bool
    ) -> Any:
        def by_tacheo() -> Any:
            if not (isinstance(all_matches, bool) and isinstance(exclusive, bool)):
                raise TypeError("all_matches and exclusive must be True or False")
            call = Call("nearest", None, None, None)
            pairs, distances = nearest_with_ties(
                _geometry_column(geometry), self.rows, 1, max_distance, exclusive, None, call
            )
            if not all_matches:
                first = np.diff(pairs[0], prepend=-1) != 0
                pairs, distances = pairs[:, first], distances[first]
            return (pairs, distances) if return_distance else pairs

        def by_shapely() -> Any:
            return self._strtree.query_nearest(
                geometry, max_distance, return_distance, exclusive, all_matches
            )

        return _answer("nearest", by_tacheo, by_shapely) if _is_accelerated() else by_shapely()


class _Index(SpatialIndex):  # type: ignore[misc]
    def __init__(self, geometry: NDArray[np.object_]) -> None:
        self.geometries = geometry.copy()
        self._tree = _Tree(self.geometries)

    def __bool__(self) -> bool:
        # Counting the rows, as len() must, would cost more than many a join.
        return any(geometry is not None and not geometry.is_empty for geometry in self.geometries)


def _sindex(self: Any) -> Any:
    """GeoPandas drops an index on assignment, but not when the edit comes through a view."""
    index = self._sindex
    if not (
        isinstance(index, _Index) and _core.same_objects(index.geometries, np.ascontiguousarray(self._data))
    ):
        index = self._sindex = _Index(self._data)
    return index


def _predicate_query(left: Any, right: Any, predicate: Any, distance: Any, on_attribute: Any = None) -> Any:
    """GeoPandas turns `within` round and sorts the pairs back, which takes longer than the join."""

    def by_geopandas() -> Any:
        return _own_predicate_query(left, right, predicate, distance, on_attribute=on_attribute)

    if predicate != "within" or distance is not None or on_attribute:
        return by_geopandas()
    try:
        return tuple(join(left.sindex._tree.rows, np.asarray(right.geometry.array), predicate).pairs())
    except ValueError:
        return by_geopandas()


def replacements() -> list[tuple[Any, str, Any]]:
    return [
        (geopandas.array, "SpatialIndex", _Index),
        (GeometryArray, "sindex", property(_sindex)),
        (GeometryArray, "_binary_method", staticmethod(_binary_method)),
        (GeometryArray, "relate", _relate),
        (GeometryArray, "relate_pattern", _relate_pattern),
        (geopandas_joins(), "_geom_predicate_query", _predicate_query),
    ]
