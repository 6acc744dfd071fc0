"""`tacheo join` beside a GeoPandas script that reads, joins and writes the same files."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import geopandas
import numpy as np
import pyogrio
import shapely

from .harness import COMMAND, Case, command
from .inputs import MILLION, frame, label, uniform

_SCRIPT = """
import sys, geopandas
left, right, output = sys.argv[1:]
geopandas.sjoin(geopandas.read_file(left), geopandas.read_file(right), predicate="within").to_file(output)
"""


def _same_matches(ours: Path, theirs: Path) -> bool:
    one, other = (
        pyogrio.read_dataframe(path, columns=["id", "NAME"], read_geometry=False).sort_values("id").to_numpy()
        for path in (ours, theirs)
    )
    return np.array_equal(one, other)


def joins() -> Iterator[Case]:
    counties = frame("nc")[["NAME", "geometry"]]
    for count, suffix in ((MILLION, ".gpkg"), (MILLION, ".fgb"), (MILLION, ".shp"), (10_000, ".gpkg")):
        with tempfile.TemporaryDirectory() as folder:
            left, right, ours, theirs = (
                Path(folder, name + suffix) for name in ("points", "counties", "ours", "theirs")
            )
            points = shapely.points(uniform(count, bounds=counties.total_bounds))
            geopandas.GeoDataFrame({"id": np.arange(count)}, geometry=points, crs=counties.crs).to_file(left)
            counties.to_file(right)
            yield Case(
                f"tacheo join, {label(count)} points, {suffix}",
                command(ours, COMMAND, "join", left, right, "--predicate", "within", "-o", ours),
                {"GeoPandas script": command(theirs, sys.executable, "-c", _SCRIPT, left, right, theirs)},
                _same_matches,
                2,
            )
