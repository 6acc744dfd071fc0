"""The two routes out of Shapely: in place through its private C interface, or through WKB."""

import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

_RING_HEADER = bytes([1, 101])  # Shapely writes a ring as a line; the core knows GDAL's type for one
_PROBE = "GEOMETRYCOLLECTION (POINT (1 2), POLYGON ((0 0, 9 0, 0 9, 0 0), (1 1, 2 1, 1 2, 1 1)))"


def is_geometry(value: Any) -> bool:
    shapely = sys.modules.get("shapely")
    return shapely is not None and isinstance(value, shapely.Geometry)


@functools.cache
def reads_in_place() -> bool:
    """Whether the private interface is there, and reads a known geometry as WKB does."""
    import shapely

    if not shapely.__version__.startswith("2."):
        return False
    capsule = getattr(shapely.lib, "_C_API", None)
    if not _core.connect_geos(capsule, shapely.lib.__file__, shapely.geos_version >= (3, 12)):
        return False
    probe = shapely.from_wkt([_PROBE])
    try:
        return _core.same_rows(
            _core.object_source("probe", probe), _core.object_source("probe", shapely.to_wkb(probe))
        )
    except (TypeError, ValueError):
        return False


def readable(objects: NDArray[np.object_]) -> NDArray[np.object_]:
    """The objects as the core can read them."""
    shapely = sys.modules.get("shapely")
    if shapely is None or reads_in_place():
        return objects
    encoded = objects.copy()
    rows = np.flatnonzero(shapely.is_geometry(objects))
    encoded[rows] = shapely.to_wkb(objects[rows], byte_order=1)
    types = shapely.get_type_id(objects[rows])
    for row in rows[types == shapely.GeometryType.LINEARRING]:
        encoded[row] = _RING_HEADER + encoded[row][2:]
    return encoded
