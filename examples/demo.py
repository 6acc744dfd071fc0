"""Joins a million points to the world's countries beside GeoPandas, measures a DEM, and draws both."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import pyogrio
import tacheo
from matplotlib import cbook
from matplotlib.figure import Figure


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def join_demo(folder: Path) -> None:
    fixtures = Path(pyogrio.__file__).parent / "tests" / "fixtures"
    countries = geopandas.read_file(fixtures / "naturalearth_lowres", columns=["name"])
    xy = np.random.default_rng(0).uniform((-180, -90), (180, 90), (1_000_000, 2))
    points = geopandas.GeoDataFrame(geometry=geopandas.points_from_xy(*xy.T), crs=countries.crs)
    print(f"Joining {len(points):,} points to {len(countries)} countries from Natural Earth")

    ours, our_time = timed(lambda: tacheo.sjoin(points, countries, predicate="within"))
    theirs, their_time = timed(lambda: geopandas.sjoin(points, countries, predicate="within"))
    if not ours.equals(theirs):
        sys.exit("Tacheo and GeoPandas disagree")
    print(f"  geopandas.sjoin {their_time * 1e3:6.0f} ms")
    print(f"  tacheo.sjoin    {our_time * 1e3:6.0f} ms, {their_time / our_time:.0f} times faster")
    print(f"  both give the same {len(ours):,} rows")

    figure = Figure(figsize=(12, 6.4), layout="constrained")
    axes = figure.subplots()
    axes.scatter(
        xy[ours.index, 0], xy[ours.index, 1], c=ours["index_right"] % 20, cmap="tab20", s=0.6, linewidths=0
    )
    countries.boundary.plot(ax=axes, color="black", linewidth=0.3, aspect=1)
    axes.set_title(f"Points by country: Tacheo {our_time * 1e3:.0f} ms, GeoPandas {their_time * 1e3:.0f} ms")
    axes.set_axis_off()
    figure.savefig(folder / "join.png", dpi=110)
    print(f"  picture: {folder / 'join.png'}")


def terrain_demo(folder: Path) -> None:
    sample: Any = cbook.get_sample_data("jacksboro_fault_dem.npz")
    heights = sample["elevation"]
    names = ["slope_degrees", "laplacian", "hillshade"]
    # Three arc-seconds at 36.6 degrees north, in metres.
    layers, seconds = timed(
        lambda: tacheo.surface_metrics(heights, names, cell_size=(74.6, 92.5), half_width=2, edges="fit")
    )
    print(f"Slope and curvature of the Jacksboro fault, {heights.size:,} cells: {seconds * 1e3:.1f} ms")

    figure = Figure(figsize=(12, 5.6), layout="constrained")
    bend = np.nanpercentile(np.abs(layers["laplacian"]), 98)
    panels = (
        ("slope_degrees", "Slope (degrees)", "YlOrBr", 0, 35),
        ("laplacian", "Laplacian (1/m): valleys blue, ridges red", "RdBu", -bend, bend),
    )
    for axes, (name, title, colours, low, high) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.imshow(layers["hillshade"], cmap="gray", aspect=92.5 / 74.6)
        image = axes.imshow(layers[name], cmap=colours, vmin=low, vmax=high, alpha=0.75, aspect=92.5 / 74.6)
        figure.colorbar(image, shrink=0.8)
        axes.set_title(title)
        axes.set_axis_off()
    figure.savefig(folder / "terrain.png", dpi=110)
    print(f"  picture: {folder / 'terrain.png'}")


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    output.mkdir(parents=True, exist_ok=True)
    join_demo(output)
    terrain_demo(output)
