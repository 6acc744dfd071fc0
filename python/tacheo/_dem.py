"""Takes a DEM as a NumPy array or an xarray DataArray, and gives results in the same form."""

import sys
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from . import _crs, _xarray
from ._arguments import real_number
from ._layout import Layout

# The attributes that a metric inherits. The others describe the heights.
_GRID_ATTRIBUTES = ("crs", "grid_mapping", "transform", "res", "AREA_OR_POINT")


@dataclass
class Dem:
    cells: Any
    layout: Layout
    labels: dict[str, Any] = field(default_factory=dict)  # empty for a bare array
    dimensions: tuple[Any, ...] = ()  # as the user had them

    def like_input(self, values: Any, name: str) -> Any:
        if not self.labels:
            return values
        import xarray

        leading = len(self.labels["dims"]) - 2
        result = xarray.DataArray(values[(None,) * leading], name=name, **self.labels)
        return result.transpose(*self.dimensions)


def _check_cell_size(cell_size: Any) -> tuple[float, float] | None:
    if cell_size is None:
        return None
    sizes = list(cell_size) if np.ndim(cell_size) == 1 else [cell_size] * 2
    if len(sizes) != 2:
        raise ValueError(f"cell_size must be a positive number or (dx, dy); got {cell_size}")
    return real_number(sizes[0], "cell_size"), real_number(sizes[1], "cell_size")


def _from_xarray(array: Any, has_crs_override: bool) -> Dem:
    ordered = array.transpose(..., *_xarray.find_dimensions(array))
    band = ordered[(0,) * (ordered.ndim - 2)]
    metadata = array.encoding | array.attrs
    attributes = {name: metadata[name] for name in _GRID_ATTRIBUTES if name in metadata}
    labels = {"dims": ordered.dims, "coords": array.coords, "attrs": attributes | {"_FillValue": np.nan}}
    return Dem(band.data, _xarray.collect_layout(band, has_crs_override), labels, array.dims)


def _replace_crs(labels: dict[str, Any], wkt: str) -> None:
    attributes = labels["attrs"]
    attributes.pop("crs", None)
    name = attributes.setdefault("grid_mapping", "spatial_ref")
    labels["coords"] = {**labels["coords"], name: ((), 0, {"crs_wkt": wkt, "spatial_ref": wkt})}


def is_lazy(cells: Any) -> bool:
    dask_array = sys.modules.get("dask.array")
    return dask_array is not None and isinstance(cells, dask_array.Array)


def to_dem(data: Any, cell_size: Any, crs: Any, nodata: float | None) -> Dem:
    xarray = sys.modules.get("xarray")
    tags = () if nodata is None else (real_number(nodata, "nodata"),)
    overrides: Any = {
        "crs_override": _crs.get_definition(crs),
        "cell_size_override": _check_cell_size(cell_size),
    }
    if xarray and isinstance(data, xarray.DataArray):
        dem = _from_xarray(data, crs is not None)
        dem.layout = replace(dem.layout, nodata=dem.layout.nodata + tags, **overrides)
        if crs is not None:
            _replace_crs(dem.labels, _crs.to_pyproj(crs).to_wkt())
    else:
        cells = data if is_lazy(data) else np.asanyarray(data)
        if cells.ndim != 2:
            raise ValueError(f"dem must be a 2-D array; got shape {cells.shape}")
        dem = Dem(cells, Layout(cells.shape, nodata=tags, **overrides))
    if dem.cells.dtype.kind not in "biuf":
        raise TypeError(f"dem must hold real numbers; got {dem.cells.dtype}")
    return dem
