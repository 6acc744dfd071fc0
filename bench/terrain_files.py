"""Terrain from file to file."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from .harness import COMMAND, Case, Work, command
from .terrain import landscape


def write_dem(path: Path, heights: Any, **options: Any) -> Path:
    rows, columns = heights.shape
    transform = rasterio.Affine(1, 0, 500_000, 0, -1, 4_000_000)
    with rasterio.open(
        path, "w", "GTiff", columns, rows, 1, "EPSG:32611", transform, heights.dtype, **options
    ) as dataset:
        dataset.write(heights, 1)
    return path


def slope(dem: Path, *options: Any) -> Work:
    output = dem.with_name(f"{dem.stem}_slope_degrees.tif")
    return command(output, COMMAND, "terrain", dem, "--metrics", "slope_degrees", "-o", dem.parent, *options)


def gdaldem(dem: Path, *options: str) -> Work:
    return command(
        dem.with_name("gdaldem.tif"), "gdaldem", "slope", "-q", dem, dem.with_name("gdaldem.tif"), *options
    )


def slopes_within(degrees: float) -> Any:
    def agree(ours: Path, theirs: Path) -> bool:
        with rasterio.open(ours) as one, rasterio.open(theirs) as other:
            return bool(np.nanmedian(np.abs(one.read(1) - other.read(1))) <= degrees)

    return agree


def _grass(dem: Path) -> Work:
    output = dem.with_name("grass.tif")
    # On several threads, GRASS now and then solves its normal equations wrongly.
    steps = (
        f"r.in.gdal {dem} output=dem && "
        "OMP_NUM_THREADS=1 r.param.scale dem output=slope size=11 method=slope exponent=0 && "
        f"r.out.gdal -fc slope output={output} type=Float32 --overwrite"
    )
    return command(output, "grass", "--tmp-location", dem, "--exec", "sh", "-c", steps)


def _peak_memory_of_huge(dem: Path) -> str:
    huge = dem.with_name("huge.vrt")
    subprocess.run(
        ["gdal_translate", "-q", "-of", "VRT", "-outsize", "40000", "40000", dem, huge], check=True
    )
    words = [
        "time",
        "-f",
        "%M %e",
        COMMAND,
        "terrain",
        huge,
        "--half-width",
        "5",
        "--compress",
        "zstd",
        "-o",
        dem.parent,
    ]
    kibibytes, seconds = subprocess.run(
        list(map(str, words)), check=True, capture_output=True, text=True
    ).stderr.split()[-2:]
    return f"40,000 x 40,000 cells: {int(kibibytes) >> 10} MiB at peak (target: under 512), {seconds} s"


def file_to_file() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        dem = write_dem(Path(folder, "dem.tif"), landscape())
        # gdaldem weights its window differently, so only the typical cell is compared.
        yield Case(
            "slope file, 4096²",
            slope(dem, "--compress", "none"),
            {"gdaldem": gdaldem(dem)},
            slopes_within(0.5),
            2,
        )
        deflated = gdaldem(
            dem,
            "-co",
            "COMPRESS=DEFLATE",
            "-co",
            "PREDICTOR=3",
            "-co",
            "TILED=YES",
            "-co",
            "NUM_THREADS=ALL_CPUS",
        )
        yield Case("slope file, 4096², compressed", slope(dem), {"gdaldem": deflated}, slopes_within(0.5))
        packed = write_dem(
            Path(folder, "packed.tif"), landscape(), compress="deflate", predictor=3, tiled=True
        )
        yield Case(
            "slope file, 4096², compressed input",
            slope(packed, "--compress", "none"),
            {"gdaldem": gdaldem(packed)},
            slopes_within(0.5),
        )
        wide = slope(dem, "--compress", "none", "--half-width", 5)
        yield Case(
            "slope file, 4096², W = 5",
            wide,
            {"r.param.scale": _grass(dem)},
            slopes_within(1e-4),
            40,
            afterword=lambda: _peak_memory_of_huge(dem),
        )
