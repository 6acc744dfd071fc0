import enum
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

class Options:
    def __init__(
        self,
        backend: str | None,
        threads: int,
        progress: Callable[[int, int], object] | None,
        reports_the_end: bool,
        watch_signals: bool,
        max_output_bytes: int | None,
        tile_bytes: int,
    ) -> None: ...

class Geometries:
    def __len__(self) -> int: ...

class Source:
    def __len__(self) -> int: ...
    def get_srid(self) -> int: ...
    def read(self, copies: bool, options: Options, /) -> Geometries: ...

class Crs:
    horizontal_wkt: str
    @staticmethod
    def from_wkt(wkt: str, /) -> Crs: ...
    @staticmethod
    def from_identifier(identifier: str, /) -> Crs: ...
    @staticmethod
    def from_lonlat_names() -> Crs: ...

class CrsPair:
    def __init__(
        self, first: Crs, second: Crs, is_equivalent: bool, first_name: str, second_name: str, /
    ) -> None: ...

class Ellipsoid:
    radius: float

class NearestRequest:
    x_name: str
    y_name: str
    def __init__(
        self,
        k: int,
        max_distance: float | None,
        skip_own_row: bool,
        skip_equal: bool,
        surface: Ellipsoid | None,
    ) -> None: ...

class AxisRole(enum.Enum):
    UNKNOWN = 0
    X = 1
    Y = 2

class CfVariable:
    def __init__(self, name: str, units: str, standard_name: str, axis: str, positive: str, /) -> None: ...

class Georeference:
    def __init__(
        self,
        shape: tuple[int, int],
        transform: tuple[float, ...] | None,
        crs: Crs,
        variables: list[CfVariable],
        may_be_rescaled: bool,
        crs_override: Crs | None,
        cell_size: tuple[float, float] | None,
        /,
    ) -> None: ...
    def get_z_factor(self, given: float | None, /) -> float: ...

class Window:
    rows: int
    columns: int
    def __init__(self, row: int, column: int, rows: int, columns: int, /) -> None: ...

class Heights:
    def __init__(
        self, values: Any, mask: Any, row: int, column: int, nodata: list[float], scale: float, offset: float
    ) -> None: ...
    def peak(self, options: Options, /) -> float: ...

class TerrainSettings:
    z_factor: float
    clamp_slope: bool
    def __init__(self, method: str, edges: str, relief_shape: str, /) -> None: ...

class TerrainPlan:
    def __init__(
        self, georeference: Georeference, settings: TerrainSettings, names: list[str], /
    ) -> None: ...
    def names(self) -> list[str]: ...
    def with_halo(self, target: Window, /) -> Window: ...
    def needs_peak(self) -> bool: ...
    def compute(
        self, heights: Heights, target: Window, is_double: bool, peak: float | None, options: Options
    ) -> list[NDArray[Any]]: ...

class SurfaceFit:
    def __init__(
        self, georeference: Georeference, settings: TerrainSettings, heights: Heights, options: Options, /
    ) -> None: ...
    def metric(self, name: str, is_double: bool, options: Options, /) -> NDArray[Any]: ...

_Floats = NDArray[np.float64]
_Rows = Geometries | Source
_Sparse = tuple[NDArray[np.int64], NDArray[np.int32], int, _Floats | None]

def classify_axis(coordinate: CfVariable, /) -> AxisRole: ...
def resolve_coordinate_columns(first: str, second: str, argument: str, /) -> tuple[bool, bool]: ...
def backends() -> list[tuple[str, bool, bool, str, str]]: ...
def events(clear: bool, /) -> list[tuple[str, str, str, bool, str, int, int, int, int]]: ...
def set_backend(name: str, /) -> None: ...
def set_threads(threads: int, /) -> None: ...
def record_fallback(operation: str, ran_on: str, reason: str, /) -> None: ...
def connect_geos(capsule: object, library: str, has_eager_envelopes: bool) -> bool: ...
def object_source(argument: str, objects: NDArray[np.object_], /) -> Source: ...
def same_rows(one: Source, other: Source, /) -> bool: ...
def compute_bounds(rows: Geometries, /) -> tuple[float, float, float, float]: ...
def require_no_edges(rows: Geometries, argument: str, edge_type: str, /) -> None: ...
def first_present(objects: NDArray[np.object_], /) -> object: ...
def same_objects(one: NDArray[np.object_], other: NDArray[np.object_], /) -> bool: ...
def from_points(argument: str, points: _Floats, options: Options) -> Geometries: ...
def from_arrow_array(argument: str, schema: Any, array: Any, /) -> tuple[Source, str]: ...
def from_arrow_stream(argument: str, stream: Any, /) -> tuple[Source, str]: ...
def select_distance_surface(pair: CrsPair, metric: str | None, /) -> Ellipsoid | None: ...
def select_predicate_surface(pair: CrsPair, predicate: str, metric: str | None, /) -> Ellipsoid | None: ...
def distance(x: Geometries, y: Geometries, surface: Ellipsoid | None, options: Options) -> _Floats: ...
def within_distance(
    x: Geometries,
    y: Geometries,
    surface: Ellipsoid | None,
    dist: float,
    return_distances: bool,
    options: Options,
) -> _Sparse: ...
def nearest(
    x: Geometries, y: Geometries, request: NearestRequest, options: Options, /
) -> tuple[NDArray[np.int64], _Floats]: ...
def nearest_with_ties(
    x: Geometries, y: Geometries, request: NearestRequest, options: Options, /
) -> tuple[NDArray[np.int64], _Floats]: ...
def join(
    left: _Rows,
    right: _Rows,
    predicate: str,
    distances: _Floats | None,
    surface: Ellipsoid | None,
    options: Options,
    /,
) -> _Sparse: ...
def count(
    left: _Rows,
    right: _Rows,
    predicate: str,
    distances: _Floats | None,
    surface: Ellipsoid | None,
    options: Options,
    /,
) -> NDArray[np.int64]: ...
def evaluate(
    a: _Rows,
    b: _Rows,
    predicate: str,
    distances: _Floats | None,
    surface: Ellipsoid | None,
    pattern: str,
    calls_back: bool,
    options: Options,
    /,
) -> NDArray[np.bool_]: ...
def relate(
    a: _Rows, b: _Rows, calls_back: bool, options: Options, /
) -> tuple[list[str | None], NDArray[np.int32]]: ...
def pairs(offsets: NDArray[np.int64], indices: NDArray[np.int32], /) -> NDArray[np.int64]: ...
