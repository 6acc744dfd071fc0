"""Small DEM files for the command's tests."""

import numpy as np
import rasterio

NORTH_UP = rasterio.Affine(2, 0, 500_000, 0, -2, 4_000_000)


def hills(rows=60, columns=70):
    return (900 + np.random.default_rng(1).normal(size=(rows, columns)).cumsum(0).cumsum(1) / 9).astype(
        np.float32
    )


def write(path, heights, crs="EPSG:32611", transform=NORTH_UP, driver="GTiff", band=(), **options):
    with rasterio.open(
        path, "w", driver, *heights.shape[::-1], 1, crs, transform, heights.dtype, **options
    ) as dataset:
        dataset.write(heights, 1)
        for name, value in dict(band).items():
            setattr(dataset, name, [value])
    return heights


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
