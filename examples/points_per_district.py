"""Counts the points in each district, without building the pairs."""

import geopandas
import numpy as np
import shapely
import tacheo

west = np.arange(3) * 1000
districts = geopandas.GeoDataFrame(
    {"name": ["Docks", "Centre", "Heath"]}, geometry=shapely.box(west, 0, west + 1000, 1000)
)
trees = np.random.default_rng(0).triangular(0, 3000, 3000, (100_000, 2)) * (1, 1 / 3)

districts["trees"] = tacheo.count(districts, trees, "contains")
print(districts[["name", "trees"]])
