"""Quadratic surface fits and terrain metrics."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import real_number, text, whole_number
from ._call import TILE_BYTES, Call, Progress
from ._dask import lazy_layers
from ._dem import Dem, is_lazy, to_dem
from ._layout import Layout


class Settings(TypedDict, total=False):
    """What `fit_surface` and `surface_metrics` both take. Lengths are in map units, or metres on lon/lat."""

    half_width: int | None
    wavelength: float | None
    method: str
    edges: str
    z_factor: float | None
    flat_tolerance: float
    shape_threshold: float
    clamp_slope: bool
    azimuth: float
    altitude: float
    relief_radius: float
    relief_shape: str
    roughness_radius: float
    roughness_lag: int


_CHOICES = {"method": "direct", "edges": "nodata", "relief_shape": "circular"}


def _core_settings(given: Settings, georeference: _core.Georeference) -> _core.TerrainSettings:
    settings = _core.TerrainSettings(
        *(text(given.get(name, default), name) for name, default in _CHOICES.items())
    )
    for name, value in given.items():
        if name not in Settings.__annotations__:
            raise TypeError(
                f"unknown setting '{name}'; the settings are {', '.join(Settings.__annotations__)}"
            )
        if name in ("half_width", "roughness_lag") and value is not None:
            setattr(settings, name, whole_number(value, name, 1, 1 << 40))
        elif name == "clamp_slope":
            settings.clamp_slope = bool(value)
        elif name not in _CHOICES and value is not None:
            setattr(settings, name, real_number(value, name))
    settings.z_factor = georeference.get_z_factor(
        None if given.get("z_factor") is None else settings.z_factor
    )
    return settings


def _plan(layout: Layout, settings: Settings, names: list[str]) -> _core.TerrainPlan:
    georeference = layout.make_georeference()
    return _core.TerrainPlan(georeference, _core_settings(settings, georeference), names)


def _is_double(dtype: DTypeLike) -> bool:
    if np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"dtype must be float32 or float64; got {np.dtype(dtype)}")
    return np.dtype(dtype) == np.float64


class Coefficients(tuple[Any, ...]):
    """a to f of z = ax² + by² + cxy + dx + ey + f, by position, by name or as attributes."""

    _NAMES = tuple("abcdef")

    def __getitem__(self, which: Any) -> Any:
        return super().__getitem__(self._NAMES.index(which) if isinstance(which, str) else which)

    def __getattr__(self, name: str) -> Any:
        if name not in self._NAMES:
            raise AttributeError(name)
        return self[name]


class SurfaceFit:
    """A fit that is kept, at 48 bytes a cell. It does not follow later changes to the DEM."""

    def __init__(
        self, fit: _core.SurfaceFit, dem: Dem, dtype: DTypeLike, backend: str | None, threads: int | None
    ) -> None:
        self._fit = fit
        self._dem = dem
        self._dtype = dtype
        self._backend = backend
        self._threads = threads

    def metric(
        self,
        name: str,
        *,
        dtype: DTypeLike | None = None,
        backend: str | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> Any:
        """One of the 27 metrics, a coefficient, "shape_class" or "slope_threshold_<degrees>"."""
        is_double = _is_double(self._dtype if dtype is None else dtype)
        with Call(
            "metric", backend or self._backend, self._threads if threads is None else threads, progress
        ) as options:
            return self._dem.like_input(self._fit.metric(text(name, "name"), is_double, options), name)

    @cached_property
    def coefficients(self) -> Coefficients:
        """The six coefficients in float64, with x east and y north of each cell's centre."""
        return Coefficients(self.metric(name, dtype=np.float64) for name in "abcdef")


def fit_surface(
    dem: Any,
    cell_size: float | tuple[float, float] | None = None,
    *,
    crs: Any = None,
    nodata: float | None = None,
    dtype: DTypeLike = np.float32,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    tile_bytes: int = TILE_BYTES,
    **settings: Unpack[Settings],
) -> SurfaceFit:
    """Fit a quadratic around every cell once, to take metrics from later. See `surface_metrics`."""
    _is_double(dtype)
    source = to_dem(dem, cell_size, crs, nodata)
    georeference = source.layout.make_georeference()
    core_settings = _core_settings(settings, georeference)
    cells = source.cells.compute() if is_lazy(source.cells) else source.cells
    with Call("fit_surface", backend, threads, progress, None, tile_bytes) as options:
        fit = _core.SurfaceFit(georeference, core_settings, source.layout.make_heights(cells), options)
    source.cells = None
    return SurfaceFit(fit, source, dtype, backend, threads)


def surface_metrics(
    dem: Any,
    metrics: str | Iterable[str] = "all",
    cell_size: float | tuple[float, float] | None = None,
    *,
    crs: Any = None,
    nodata: float | None = None,
    dtype: DTypeLike = np.float32,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    tile_bytes: int = TILE_BYTES,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """Terrain metrics by name, with NaN for NoData.

    `dem` is a 2-D array with its north row first, which needs `cell_size`, or a DataArray, which brings its
    own grid; `crs` replaces its CRS. Masked cells, NaN, infinity and `nodata` are invalid. The window is
    `half_width` cells each way (1 by default), or `wavelength` across. `method` is "direct" or "wavelet".
    With `edges="fit"`, a cell whose window is incomplete is fitted from its valid cells. "all" stands for
    the 27 metrics of the fit. A Dask-backed `dem` gives lazy results.
    """
    names = [text(name, "each metric") for name in ([metrics] if isinstance(metrics, str) else metrics)]
    source = to_dem(dem, cell_size, crs, nodata)
    layout = source.layout
    plan = _plan(layout, settings, names)
    if is_lazy(source.cells):
        call = {"backend": backend, "threads": threads or 1, "tile_bytes": tile_bytes}
        layers = lazy_layers(
            source.cells, layout, partial(_plan, layout, settings, names), _is_double(dtype), call
        )
    else:
        with Call("surface_metrics", backend, threads, progress, None, tile_bytes) as options:
            layers = plan.compute(
                layout.make_heights(source.cells),
                _core.Window(0, 0, *layout.shape),
                _is_double(dtype),
                None,
                options,
            )
    return {name: source.like_input(values, name) for name, values in zip(plan.names(), layers, strict=True)}
