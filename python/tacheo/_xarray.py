"""Collects the metadata of an xarray DataArray. The core derives the grid from it."""

import math
from typing import Any

import numpy as np

from . import _core, _crs
from ._layout import CfAttributes, Layout

_NODATA_ATTRIBUTES = ("_FillValue", "missing_value", "nodata")
_FILE_ENCODING_KEYS = {"source", "dtype", "rasterio_dtype"}
_NETCDF_FLOAT_FILL = 9.969209968386869e36
_IDENTITY_TRANSFORM = (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


def _get_cf_attributes(variable: Any, name: Any, prefix: str = "") -> CfAttributes:
    units, standard_name, axis, positive = (
        str(variable.attrs.get(prefix + key) or "") for key in ("units", "standard_name", "axis", "positive")
    )
    return str(name or ""), units, standard_name, axis, positive


def _find_coordinate_attributes(band: Any, dimension: Any, role: _core.AxisRole) -> CfAttributes:
    """rioxarray renames netCDF coordinates, and moves their attributes to the band as `lon#units`."""
    if not band[dimension].attrs:
        for name in {str(key).partition("#")[0] for key in band.attrs if "#" in str(key)}:
            attributes = _get_cf_attributes(band, name, prefix=f"{name}#")
            if _core.classify_axis(_core.CfVariable(*attributes)) == role:
                return attributes
    return _get_cf_attributes(band[dimension], dimension)


def find_dimensions(array: Any) -> tuple[Any, Any]:
    """The dimensions of y and x, which are the last two unless names or CF attributes say otherwise."""
    roles = {
        dimension: _core.classify_axis(_core.CfVariable(*_get_cf_attributes(array[dimension], dimension)))
        for dimension in array.dims
    }
    by_role = {role: dimension for dimension, role in roles.items()}
    unknown = [dimension for dimension, role in roles.items() if role == _core.AxisRole.UNKNOWN]
    unknown.sort(key=lambda dimension: array.sizes[dimension] > 1)
    x, y = (
        by_role[role] if role in by_role else unknown.pop() if unknown else None
        for role in (_core.AxisRole.X, _core.AxisRole.Y)
    )
    if x is None or y is None or array.size != array.sizes[x] * array.sizes[y]:
        raise ValueError(f"dem must be one 2-D band; got dimensions {dict(array.sizes)}")
    return y, x


def _measure_step(array: Any, dimension: Any) -> float | None:
    if dimension not in array.coords or array.sizes[dimension] < 2:
        return None
    positions = array[dimension].to_numpy()
    if positions.dtype.kind not in "iuf":
        raise ValueError(f"dem's coordinate {dimension} does not hold numbers")
    rounding = np.spacing(np.abs(positions).max()) if positions.dtype.kind == "f" else 0
    positions = positions.astype(np.float64)
    step = (positions[-1] - positions[0]) / (len(positions) - 1)
    deviation = np.abs(positions - positions[0] - step * np.arange(len(positions))).max()
    if not deviation <= 1e-3 * abs(step) + 2 * rounding:
        raise ValueError(f"dem's coordinate {dimension} is not evenly spaced")
    return float(step)


def _find_grid_mapping(array: Any) -> Any:
    """Many xarray operations drop the name of the coordinate that holds the CRS, but keep the coordinate."""
    name = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping", "spatial_ref"))
    if name in array.coords:
        return array.coords[name].attrs
    markers = {"crs_wkt", "spatial_ref", "grid_mapping_name"}
    return next((variable.attrs for variable in array.coords.values() if markers & set(variable.attrs)), {})


def _find_crs(array: Any, mapping: Any, has_override: bool) -> Any:
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    if crs or has_override:
        return crs or None
    if "grid_mapping_name" in mapping:
        import pyproj

        return pyproj.CRS.from_cf(mapping)
    name = array.attrs.get("grid_mapping")
    if name and name not in array.coords:
        raise ValueError(
            f"dem's CRS is in the variable '{name}', which is not among its coordinates; "
            "open the file with decode_coords='all', or set crs"
        )
    return None


def _holds_cell_indices(coordinate: Any) -> bool:
    """Whether it may be what rioxarray gives a file without a transform, after slicing or coarsening."""
    positions = coordinate.to_numpy()
    return bool(((positions % 0.5 == 0) & (positions > 0) & (positions < 1e5)).all())


def _derive_transform(array: Any, mapping: Any) -> tuple[float, ...] | None:
    """From the coordinates, which follow slicing. The stored transform gives rotation and unrounded steps."""
    stored = tuple(map(float, mapping.get("GeoTransform", "").split()))
    if len(stored) == 6 and (stored[2] or stored[4]):
        return stored
    y, x = array.dims
    if x not in array.coords or y not in array.coords or array.size == 0:
        return None
    dx, dy = _measure_step(array, x), _measure_step(array, y)
    if len(stored) == 6:
        dx, dy = (
            exact if step is None or math.isclose(step, exact, rel_tol=1e-6) else step
            for step, exact in ((dx, stored[1]), (dy, stored[5]))
        )
        if stored == _IDENTITY_TRANSFORM and _holds_cell_indices(array[x]) and _holds_cell_indices(array[y]):
            return None
    # A single row or column has no fit, whatever its size.
    dx, dy = dx or dy or 1.0, dy or dx or 1.0
    return float(array[x][0]) - dx / 2, dx, 0.0, float(array[y][0]) - dy / 2, 0.0, dy


def _may_be_rescaled(array: Any, mapping: Any) -> bool:
    """Arithmetic keeps the attributes and coordinates from a file or rioxarray, but drops the encoding."""
    if array.encoding:  # writing a CRS starts a new one
        return "AREA_OR_POINT" in array.attrs and not _FILE_ENCODING_KEYS & set(array.encoding)
    return bool(mapping) or any(variable.encoding for variable in array.coords.values())


def _find_valid_range(band: Any) -> tuple[float, float] | None:
    """In the array's units. xarray applies neither CF's range nor netCDF's default fill value."""
    low, high = np.ravel(band.attrs.get("valid_range", (-np.inf, np.inf))).astype(float)[[0, -1]]
    low, high = float(band.attrs.get("valid_min", low)), float(band.attrs.get("valid_max", high))
    stored_type = np.dtype(band.encoding.get("dtype", band.dtype))
    is_netcdf = "dtype" in band.encoding and "rasterio_dtype" not in band.encoding
    if is_netcdf and not {"_FillValue", "missing_value"} & {*band.encoding, *band.attrs}:
        if stored_type.kind == "f":
            high = min(high, _NETCDF_FLOAT_FILL / 2)
        elif stored_type.kind == "i" and stored_type.itemsize > 1:
            low = max(low, np.iinfo(stored_type).min + 2)
    if np.isinf(low) and np.isinf(high):
        return None
    # The limits are in stored units. Half a step absorbs the rounding of unpacked cells.
    margin = 0.5 if stored_type.kind in "iu" else 0
    scale, offset = band.encoding.get("scale_factor", 1), band.encoding.get("add_offset", 0)
    low, high = sorted(float(limit * scale + offset) for limit in (low - margin, high + margin))
    return low, high


def collect_layout(band: Any, has_crs_override: bool) -> Layout:
    """`band` has the dimensions y and x, in that order."""
    y, x = band.dims
    mapping = _find_grid_mapping(band)
    scale, offset = float(band.attrs.get("scale_factor", 1)), float(band.attrs.get("add_offset", 0))
    may_be_rescaled = _may_be_rescaled(band, mapping)
    if may_be_rescaled and scale != 1 and band.dtype.kind == "f":
        raise ValueError(
            f"dem has scale_factor={scale:g}, but is the result of an operation that may have applied it; "
            "open the file with mask_and_scale=True, or delete that attribute"
        )
    tags = [band.attrs[name] for name in _NODATA_ATTRIBUTES if band.attrs.get(name) is not None]
    return Layout(
        band.shape,
        transform=_derive_transform(band, mapping),
        crs=_crs.get_definition(_find_crs(band, mapping, has_crs_override)),
        cf_variables=(
            _find_coordinate_attributes(band, x, _core.AxisRole.X),
            _find_coordinate_attributes(band, y, _core.AxisRole.Y),
            _get_cf_attributes(band, band.name),
        ),
        may_be_rescaled=may_be_rescaled,
        nodata=tuple(float(value) for tag in tags for value in np.ravel(tag)),
        valid_range=None if may_be_rescaled else _find_valid_range(band),
        scale=scale,
        offset=offset,
    )
