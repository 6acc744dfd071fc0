"""Turns whatever users hold into rows that the core can read."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _crs, _shapely
from ._call import Call

_OTHER_FORMS_OF_WKB = (str, bytearray, memoryview)
_OBJECT = np.dtype(object)

Rows = _core.Geometries | _core.Source


class Column:
    __slots__ = ("crs", "rows")

    def __init__(self, rows: Rows, crs: Any = None) -> None:
        self.rows = rows
        self.crs = crs

    def read(self, options: _core.Options, copy: bool = False) -> _core.Geometries:
        return self.rows.read(copy, options) if isinstance(self.rows, _core.Source) else self.rows


class Geometries:
    """A column of geometries, converted once. It keeps the indexes that calls build on it.

    `data` is anything that Tacheo's functions take. Later changes to `data` do not show here.
    """

    def __init__(self, data: Any, *, threads: int | None = None) -> None:
        with Call("Geometries", None, threads, False) as options:
            column = to_column(data, "data", options, copy=True)
            self._rows = column.read(options, copy=True)
        self._crs: Any = column.crs

    @property
    def crs(self) -> Any:
        """The `pyproj.CRS` that came with the data, or None."""
        return _crs.to_pyproj(self._crs)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<tacheo.Geometries: {len(self)} rows>"


def _from_points(array: NDArray[Any], name: str, options: _core.Options, copy: bool) -> _core.Geometries:
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(
            f"{name} must have exactly two columns, x and y; got an array of shape {array.shape}"
        )
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    if copy or array.dtype != np.float64 or not array.flags.aligned or array.size == 0:
        array = np.array(array, dtype=np.float64, order="C")
    return _core.from_points(name, array, options)


def _as_wkb(value: Any, name: str, row: int) -> Any:
    if isinstance(value, str):
        try:
            return bytes.fromhex(value)
        except ValueError:
            raise ValueError(
                f"{name}: row {row} is text but not hexadecimal WKB; parse WKT with Shapely"
            ) from None
    return bytes(value) if isinstance(value, bytearray | memoryview) else value


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


def _objects(items: Any) -> NDArray[np.object_]:
    return np.fromiter(items, dtype=object, count=len(items))


def _from_source(source: _core.Source, crs: Any) -> Column:
    """Extended WKB brings its SRID, unless the column's metadata has a CRS."""
    return Column(source, _crs.Srid(str(srid)) if crs is None and (srid := source.get_srid()) else crs)


def _from_objects(objects: NDArray[np.object_], name: str, crs: Any = None) -> Column:
    objects = np.ascontiguousarray(objects)
    if issubclass(type(_core.first_present(objects)), _OTHER_FORMS_OF_WKB):
        objects = _objects([_as_wkb(item, name, row) for row, item in enumerate(objects)])
    return _from_source(_core.object_source(name, _shapely.readable(objects)), crs)


def _from_arrow(data: Any, name: str, options: _core.Options, copy: bool) -> Column:
    source, metadata = (
        _core.from_arrow_array(name, *data.__arrow_c_array__())
        if hasattr(data, "__arrow_c_array__")
        else _core.from_arrow_stream(name, data.__arrow_c_stream__())
    )
    crs, edge_type = _crs.parse_geoarrow_metadata(metadata)
    column = _from_source(source, crs)
    if edge_type != "planar":
        column.rows = column.read(options, copy)
        _core.require_no_edges(column.rows, name, edge_type)
    return column


def _from_frame(frame: Any, name: str, options: _core.Options, copy: bool) -> Column:
    """Two numeric columns are x and y, in the order that their names say."""
    points = frame.to_numpy(np.float64, na_value=np.nan)
    is_y_first, is_lonlat = (
        _core.resolve_coordinate_columns(str(frame.columns[0]), str(frame.columns[1]), name)
        if points.shape[1] == 2
        else (False, False)
    )
    rows = _from_points(points[:, ::-1] if is_y_first else points, name, options, copy)
    return Column(rows, _crs.LonlatNames() if is_lonlat else None)


def _has_arrow_extension_type(array: Any) -> bool:
    return hasattr(getattr(array.dtype, "pyarrow_dtype", None), "extension_name")


def _to_array(data: Any, name: str) -> NDArray[Any]:
    if data is None or isinstance(data, bytes | bytearray | str) or _shapely.is_geometry(data):
        return _objects([data])
    if isinstance(data, list | tuple) and not (
        data and (_is_sequence(data[0]) or (isinstance(data[0], int | float) and data[0] == data[0]))
    ):
        return _objects(data)
    try:
        array: NDArray[Any] = np.asanyarray(data)
    except ValueError as error:
        raise ValueError(f"{name} must have exactly two columns in every row: {error}") from None
    return array


def to_column(data: Any, name: str, options: _core.Options, copy: bool = False) -> Column:
    """Without `copy`, an array of points is borrowed for the length of the call."""
    if type(data) is np.ndarray and data.dtype is _OBJECT and data.ndim == 1:
        return _from_objects(data, name)
    if isinstance(data, Geometries):
        return Column(data._rows, data._crs)
    if not isinstance(data, np.ndarray):
        geopandas, pandas = sys.modules.get("geopandas"), sys.modules.get("pandas")
        if geopandas and isinstance(data, geopandas.GeoDataFrame):
            data = data.geometry
        if pandas and isinstance(data, pandas.Series | pandas.Index):
            data = data.array
        if geopandas and isinstance(data, geopandas.array.GeometryArray):
            return _from_objects(np.asarray(data), name, data.crs)
        if pandas and isinstance(data, pandas.api.extensions.ExtensionArray):
            if _has_arrow_extension_type(data):
                return _from_arrow(data.__arrow_array__(), name, options, copy)
            data = data.to_numpy(dtype=object, na_value=None)
        elif pandas and isinstance(data, pandas.DataFrame):
            if all(map(pandas.api.types.is_any_real_numeric_dtype, data.dtypes)):
                return _from_frame(data, name, options, copy)
            data = data.to_numpy()
        elif hasattr(data, "__arrow_c_array__") or hasattr(data, "__arrow_c_stream__"):
            return _from_arrow(data, name, options, copy)

    array = _to_array(data, name)
    if array.dtype.kind in "iuf":
        return Column(_from_points(array, name, options, copy))
    if array.dtype.kind == "S":
        raise TypeError(
            f"{name} has the dtype {array.dtype}, which drops the zero bytes that end WKB; use dtype=object"
        )
    if array.dtype.kind in "OU" and array.ndim == 1:
        return _from_objects(array.astype(object, copy=False), name)
    got = f"an array of {array.dtype} with shape {array.shape}" if array.ndim else type(data).__name__
    raise TypeError(f"{name} must be an (n, 2) array of numbers, Shapely objects, WKB or GeoArrow; got {got}")


def to_columns(
    first: Any, second: Any, names: tuple[str, str], options: _core.Options
) -> tuple[Column, Column]:
    """The same object given twice is converted once."""
    one = to_column(first, names[0], options)
    return one, one if second is first else to_column(second, names[1], options)


def to_operands(
    first: Any,
    second: Any,
    names: tuple[str, str],
    predicate: str,
    metric: str | None,
    options: _core.Options,
) -> tuple[Rows, Rows, _core.Ellipsoid | None]:
    """The rows of a predicate's two sides, and the surface that their CRSs and `metric` select."""
    one, other = to_columns(first, second, names, options)
    return one.rows, other.rows, _crs.select_predicate_surface(one.crs, other.crs, names, predicate, metric)


def read_both(
    one: Column, other: Column, options: _core.Options
) -> tuple[_core.Geometries, _core.Geometries]:
    rows = one.read(options)
    return rows, rows if other is one else other.read(options)
