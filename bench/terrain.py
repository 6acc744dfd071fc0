"""Terrain in memory."""

import functools
from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np
import tacheo
import xarray
import xrspatial
from scipy import ndimage

from .harness import Case, Work

SIDE = 4096
NAMES = ["slope", "laplacian"]


@functools.cache
def landscape(rows: int = SIDE, columns: int = SIDE) -> Any:
    """Hills at several scales, around 3,000 m."""
    random = np.random.default_rng(1)
    heights = np.full((rows, columns), 3000, np.float32)
    for size in (512, 64, 8):
        noise = random.normal(size=(rows // size + 2, columns // size + 2)).astype(np.float32)
        heights += cv2.resize(noise, (columns, rows), interpolation=cv2.INTER_CUBIC) * size / 8
    return heights


def by_opencv(dem: Any, half_width: int, sigma: float = np.inf) -> dict[str, Any]:
    k = np.arange(-half_width, half_width + 1.0)
    weight = np.exp(-0.5 * (k / sigma) ** 2)
    mean = weight / weight.sum()
    bend = k * k - mean @ (k * k)
    linear, quadratic = weight * k / (weight @ k**2), weight * bend / (weight @ bend**2)
    heights = dem.astype(np.float64)
    p, q, a, b = (
        cv2.sepFilter2D(heights, cv2.CV_64F, *kernels)
        for kernels in ((linear, mean), (mean, linear), (quadratic, mean), (mean, quadratic))
    )
    return {"slope": cv2.magnitude(p, q), "laplacian": 2 * (a + b)}


def close_where_defined(ours: Any, theirs: Any) -> bool:
    """A peer that computes another quantity gives None, and is only timed."""
    return theirs is None or all(
        np.nanmax(np.abs(ours[name] - values)) <= 1e-6 * np.nanmax(np.abs(ours[name]))
        for name, values in theirs.items()
    )


def metrics(dem: Any, names: Any = NAMES, **settings: Any) -> Work:
    return partial(tacheo.surface_metrics, dem, names, cell_size=1, **settings)


def by_xarray_spatial(dem: Any) -> dict[str, Any]:
    grid = xarray.DataArray(dem, dims=("y", "x"), attrs={"res": (1, 1)})
    return {"slope": xrspatial.slope(grid).data, "curvature": xrspatial.curvature(grid).data}


def _only_timed(work: Work) -> None:
    work()


def _fill(count: int) -> None:
    _ = [np.full((SIDE, SIDE), 1, np.float32) for _ in range(count)]


def fit_case(name: str, dem: Any, half_width: int, target: float = 1) -> Case:
    peers: dict[str, Work] = {"OpenCV": partial(by_opencv, dem, half_width)}
    if half_width == 1:
        peers["xarray-spatial"] = partial(_only_timed, partial(by_xarray_spatial, dem))
    return Case(
        f"slope, laplacian, {name}, W = {half_width}",
        metrics(dem, half_width=half_width),
        peers,
        close_where_defined,
        target,
    )


def fits() -> Iterator[Case]:
    dem = landscape()
    for half_width in (1, 5, 35):
        yield fit_case("4096²", dem, half_width, 10)
    yield Case(
        "W = 35 beside W = 1",
        metrics(dem, half_width=35),
        {"Tacheo, W = 1": metrics(dem)},
        lambda *_: True,
        1 / 2,
    )
    yield Case(
        "all 27 metrics, 4096²",
        metrics(dem, "all"),
        {"filling 27 arrays": partial(_fill, 27)},
        close_where_defined,
        1 / 3,
    )
    for side in (100, 10):
        yield fit_case(f"{side}²", landscape(side, side), 1)


def _relief_by_opencv(dem: Any, footprint: Any) -> dict[str, Any]:
    return {"local_relief": cv2.morphologyEx(dem, cv2.MORPH_GRADIENT, footprint.astype(np.uint8))}


def _medians_by_scipy(dem: Any, footprint: Any) -> None:
    for _ in range(4):
        ndimage.median_filter(dem, footprint=footprint)


def _disc(radius: int) -> Any:
    return np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]) <= radius


def other_layers() -> Iterator[Case]:
    dem = landscape(2048, 2048)
    for wavelength in (4, 70):
        sigma = wavelength * np.sqrt(2.5) / (2 * np.pi)
        peer = partial(by_opencv, dem, int(np.ceil(8 * sigma)), sigma)
        yield Case(
            f"wavelet, 2048², {wavelength} cells",
            metrics(dem, method="wavelet", wavelength=wavelength),
            {"OpenCV": peer},
            close_where_defined,
        )
    for radius in (2, 50):
        for shape, footprint in (("circular", _disc(radius)), ("square", np.ones_like(_disc(radius)))):
            ours = metrics(dem, "local_relief", relief_radius=radius, relief_shape=shape)
            peer = partial(_relief_by_opencv, dem, footprint)
            yield Case(
                f"relief, 2048², {shape}, radius {radius}", ours, {"OpenCV": peer}, close_where_defined
            )
    small = landscape(512, 512)
    for radius in (2, 10):
        ours = metrics(small, "madk2_or", roughness_radius=radius)
        yield Case(
            f"roughness, 512², radius {radius}",
            ours,
            {"4 SciPy medians": partial(_medians_by_scipy, small, _disc(radius))},
            close_where_defined,
        )
    holed = np.where(np.random.default_rng(1).random(dem.shape) < 0.01, np.nan, dem)
    for half_width in (1, 35):
        peer = partial(by_opencv, dem, half_width)
        yield Case(
            f'edges="fit", 2048², 1% holes, W = {half_width}',
            metrics(holed, half_width=half_width, edges="fit"),
            {"OpenCV, no holes": peer},
            lambda *_: True,
        )
