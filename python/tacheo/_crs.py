"""Describes coordinate reference systems to the core, which holds the rules."""

import functools
import json
from dataclasses import dataclass
from typing import Any

from . import _core
from ._arguments import text


@dataclass(frozen=True)
class Srid:
    """A database's identifier of a CRS. It is an EPSG code if PROJ knows one of that number."""

    identifier: str


@dataclass(frozen=True)
class LonlatNames:
    """Longitude and latitude on an unstated datum, as the names of two columns imply."""


def parse_geoarrow_metadata(metadata: str) -> tuple[Any, str]:
    """The CRS and the type of edges."""
    fields = json.loads(metadata) if metadata else {}
    crs = fields.get("crs")
    if crs is not None and fields.get("crs_type") == "srid":
        crs = Srid(str(crs))
    return crs, fields.get("edges") or "planar"


def to_pyproj(crs: Any) -> Any:
    """None if there is no CRS, or only an SRID that PROJ does not know."""
    if crs is None:
        return None
    import pyproj

    if isinstance(crs, LonlatNames):
        return pyproj.CRS(4326)
    try:
        if isinstance(crs, Srid):
            return pyproj.CRS(f"EPSG:{crs.identifier}" if crs.identifier.isdigit() else crs.identifier)
        return crs if isinstance(crs, pyproj.CRS) else pyproj.CRS.from_user_input(crs)
    except pyproj.exceptions.CRSError as error:
        if isinstance(crs, Srid):
            return None
        raise ValueError(f"crs is not a known CRS: {error}") from None


def get_definition(crs: Any) -> Any:
    """A hashable, picklable form that is cheap to compare."""
    if crs is None or isinstance(crs, str | int | Srid | LonlatNames):
        return crs
    return json.dumps(crs) if isinstance(crs, dict) else getattr(crs, "srs", None) or to_pyproj(crs).srs


@functools.lru_cache(maxsize=64)
def describe_crs(definition: Any) -> _core.Crs:
    if definition is None:
        return _core.Crs()
    if isinstance(definition, LonlatNames):
        return _core.Crs.from_lonlat_names()
    crs = to_pyproj(definition)
    if crs is None:
        return _core.Crs.from_identifier(f"SRID {definition.identifier}")
    return _core.Crs.from_wkt(crs.to_wkt("WKT2_2019"))


@functools.lru_cache(maxsize=64)
def _make_pair(first: Any, second: Any, names: tuple[str, str]) -> _core.CrsPair:
    descriptions = describe_crs(first), describe_crs(second)
    wkts = [description.horizontal_wkt for description in descriptions]
    is_equivalent = all(wkts) and to_pyproj(wkts[0]).equals(wkts[1], ignore_axis_order=True)
    return _core.CrsPair(*descriptions, is_equivalent, *names)


def _check_metric(metric: str | None) -> str | None:
    return None if metric is None else text(metric, "metric")


def select_distance_surface(x: Any, y: Any, metric: str | None) -> _core.Ellipsoid | None:
    if x is None and y is None and metric is None:
        return None
    pair = _make_pair(get_definition(x), get_definition(y), ("x", "y"))
    return _core.select_distance_surface(pair, _check_metric(metric))


def select_predicate_surface(
    first: Any, second: Any, names: tuple[str, str], predicate: str, metric: str | None
) -> _core.Ellipsoid | None:
    if first is None and second is None and metric is None:
        return None
    first, second = get_definition(first), get_definition(second)
    # These need no description of a CRS, and so no pyproj.
    if predicate != "dwithin" and metric is None and (first is None or second is None or first == second):
        return None
    return _core.select_predicate_surface(_make_pair(first, second, names), predicate, _check_metric(metric))
