"""Finds the two nearest airports to each town, in metres on lon/lat and across the antimeridian."""

import geopandas
import tacheo


def places(column: str, **positions: tuple[float, float]) -> geopandas.GeoDataFrame:
    points = geopandas.points_from_xy(*zip(*positions.values(), strict=True))
    return geopandas.GeoDataFrame({column: list(positions)}, geometry=points, crs="EPSG:4326")


towns = places("town", Levuka=(178.83, -17.68), Tubou=(-178.80, -18.24))
airports = places("airport", Nadi=(177.44, -17.76), Nausori=(178.56, -18.04), Fuaamotu=(-175.15, -21.24))

nearest = tacheo.sjoin_nearest(towns, airports, k=2, metric="ellipsoid", distance_col="metres")
print(nearest[["town", "airport", "metres"]].round())
