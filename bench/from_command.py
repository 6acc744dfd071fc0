"""The sweep through the command line, from file to file."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyogrio
import rasterio

from .awkward import Job, jobs
from .harness import COMMAND, Case, SelfTimed, command
from .sweep import Files, case, timed
from .terrain_files import gdaldem, slope

_SCRIPT = """
import sys, geopandas, numpy, scipy.spatial, shapely
operation, distance, left, right, output = sys.argv[1:]
left, right = geopandas.read_file(left), geopandas.read_file(right)
if operation == "distance":
    table = left.iloc[numpy.repeat(numpy.arange(len(left)), len(right))]
    points = shapely.get_coordinates(left.geometry), shapely.get_coordinates(right.geometry)
    table = table.assign(distance=scipy.spatial.distance.cdist(*points).ravel())
elif operation == "nearest":
    table = geopandas.sjoin_nearest(left, right, distance_col="distance")
    table = table[~table.index.duplicated()]
elif operation == "radius":
    table = geopandas.sjoin(left, right, predicate="dwithin", distance=float(distance))
elif operation == "count":
    rows = right.sindex.query(left.geometry, "intersects")[0]
    table = left.assign(count=numpy.bincount(rows, minlength=len(left)))
else:
    table = geopandas.sjoin(left, right, predicate=operation)
table.to_file(output, SPATIAL_INDEX="NO")
"""


def _answer_in(job: Job, path: Path) -> Any:
    if job.operation == "slope":
        with rasterio.open(path) as dataset:
            return dataset.read(1, masked=True)[1:-1, 1:-1].count()
    column = {"distance": "distance", "nearest": "distance", "count": "count"}.get(job.operation)
    if column is None:
        return pyogrio.read_info(path, force_feature_count=True)["features"]
    return pyogrio.read_dataframe(path, columns=[column], read_geometry=False)[column].sum()


def sweep() -> Iterator[Case]:
    files = Files()

    def by_tacheo(job: Job) -> SelfTimed:
        if job.operation == "slope":
            return timed(slope(files(job.inputs[0], ".tif"), "--compress", "none"), partial(_answer_in, job))
        left, right = (files(side, ".fgb") for side in job.inputs)
        words = {
            "distance": ["distance"],
            "radius": ["distance", "--within", repr(job.distance)],
            "nearest": ["nearest"],
            "count": ["join", "--count"],
        }.get(job.operation, ["join", "--predicate", job.operation])
        output = left.with_name("out.fgb")
        return timed(command(output, COMMAND, *words, left, right, "-o", output), partial(_answer_in, job))

    def by_peer(job: Job, limit: float) -> SelfTimed:
        if job.operation == "slope":
            return timed(gdaldem(files(job.inputs[0], ".tif")), partial(_answer_in, job))
        left, right = (files(side, ".fgb") for side in job.inputs)
        output = left.with_name("out.fgb")
        script = command(
            output,
            sys.executable,
            "-c",
            _SCRIPT,
            job.operation,
            repr(job.distance),
            left,
            right,
            output,
            timeout=limit,
        )
        try:
            return timed(script, partial(_answer_in, job))
        except subprocess.TimeoutExpired:
            return SelfTimed(limit, None)

    for job in jobs():
        if job.operation not in ("row-wise", "relate"):
            peer = "gdaldem" if job.operation == "slope" else "GeoPandas script"
            yield case(job, partial(by_tacheo, job), {peer: partial(by_peer, job)})
