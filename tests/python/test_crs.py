"""The CRS rules: which CRSs match, and what a distance means on longitude and latitude."""

import geoarrow.pyarrow as geoarrow
import geopandas
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely
import tacheo

LONDON_AND_PARIS = shapely.points([[-0.13, 51.51], [2.35, 48.86]])
GEODS = {"ellipsoid": pyproj.Geod(ellps="WGS84"), "sphere": pyproj.Geod(a=6371010, f=0)}


@pytest.fixture
def places(random):
    """Clusters at a pole, on the antimeridian and at mid latitude."""
    centres = np.repeat([[0, 89], [180, 10], [12, 50]], 60, axis=0)
    lon, lat = (centres + random.uniform(-1, 1, centres.shape) * np.where(centres[:, 1:] > 80, [180, 1], 2)).T
    return geopandas.GeoDataFrame(geometry=shapely.points((lon + 180) % 360 - 180, lat), crs=4326)


def compute_geodesics(places, metric):
    lon, lat = shapely.get_coordinates(places.geometry).T
    return GEODS[metric].inv(*np.broadcast_arrays(lon[:, None], lat[:, None], lon, lat))[2]


@pytest.mark.parametrize("metric", GEODS)
def test_dwithin_in_metres_matches_pyproj(places, metric):
    lengths = compute_geodesics(places, metric)
    is_near = lengths <= 80_000
    arguments = {"distance": 80_000, "metric": metric}
    assert np.array_equal(tacheo.join(places, places, "dwithin", **arguments).pairs(), np.nonzero(is_near))
    matches = tacheo.within_distance(places, places, dist=80_000, metric=metric, return_distances=True)
    np.testing.assert_allclose(matches.to_scipy().toarray(), lengths * is_near, atol=1e-3)
    assert np.array_equal(tacheo.count(places, places, "dwithin", **arguments), is_near.sum(1))
    assert np.array_equal(
        tacheo.dwithin(places, places.iloc[::-1], **arguments), np.fliplr(is_near).diagonal()
    )
    assert len(tacheo.sjoin(places, places, predicate="dwithin", **arguments)) == is_near.sum()


@pytest.mark.parametrize(
    "call",
    [
        lambda frame, **options: tacheo.distance(frame, **options),
        lambda frame, **options: tacheo.nearest(frame, frame, **options),
        lambda frame, **options: tacheo.sjoin_nearest(frame, frame, **options),
        lambda frame, **options: tacheo.dwithin(frame, frame, 1, **options),
        lambda frame, **options: tacheo.count(frame, frame, "dwithin", distance=1, **options),
        lambda frame, **options: tacheo.join(frame, frame, "dwithin", distance=1, **options).indices,
        lambda frame, **options: tacheo.sjoin(frame, frame, predicate="dwithin", distance=1, **options),
    ],
)
def test_a_distance_on_lonlat_needs_a_metric(places, call):
    with pytest.raises(ValueError, match="metric"):
        call(places)
    planar = places.set_crs(None, allow_override=True)
    assert np.array_equal(call(places, metric="planar"), call(planar))


def test_dwithin_in_metres_refuses_other_geometries(places):
    zones = geopandas.GeoSeries([shapely.box(0, 0, 1, 1)], crs=4326)
    with pytest.raises(ValueError, match="point"):
        tacheo.join(places, zones, "dwithin", distance=250, metric="ellipsoid")


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (4326, 4979, True),
        (4326, "OGC:CRS84", True),
        (32618, "EPSG:32618+6360", True),
        ("EPSG:32618+5703", "EPSG:32618+6360", True),
        (3035, pyproj.CRS(3035).to_wkt("WKT1_GDAL"), True),
        (2193, pyproj.CRS(2193).to_wkt("WKT1_ESRI"), True),
        (31467, 5677, True),
        (32618, 32619, False),
        (4326, 4267, False),
    ],
)
def test_only_horizontal_crss_are_compared(cli, tmp_path, first, second, is_same):
    frames = [geopandas.GeoDataFrame(geometry=LONDON_AND_PARIS, crs=crs) for crs in (first, second)]
    for frame, name in zip(frames, ("left", "right"), strict=True):
        frame.to_file(tmp_path / f"{name}.gpkg")
    cli("join", "left.gpkg", "right.gpkg", "-o", "out.csv", fails=None if is_same else "CRS")
    if is_same:
        assert tacheo.intersects(*frames).all()
    else:
        with pytest.raises(ValueError, match="different CRSs"):
            tacheo.intersects(*frames)


def test_an_arrow_backed_series_keeps_its_crs():
    array = geoarrow.with_crs(geoarrow.as_wkb(shapely.to_wkt(LONDON_AND_PARIS).tolist()), "EPSG:4326")
    assert pyproj.CRS(tacheo.Geometries(pd.Series(array, dtype=pd.ArrowDtype(array.type))).crs) == "EPSG:4326"


def test_ewkb_keeps_its_srid():
    lonlat, mercator = (
        shapely.to_wkb(shapely.set_srid(LONDON_AND_PARIS, srid), include_srid=True) for srid in (4326, 3857)
    )
    with pytest.raises(ValueError, match="different CRSs"):
        tacheo.intersects(lonlat, mercator)
    with pytest.raises(ValueError, match="SRID"):
        tacheo.Geometries([lonlat[0], mercator[1]])
    with pytest.raises(ValueError, match="metric"):
        tacheo.distance(lonlat)


@pytest.mark.parametrize("names", [("lat", "lon"), ("Latitude", "Longitude"), ("stop_lat", "stop_lon")])
def test_named_columns_are_not_read_by_position(names):
    frame = pd.DataFrame(shapely.get_coordinates(LONDON_AND_PARIS)[:, ::-1], columns=names)
    assert round(tacheo.distance(frame, metric="ellipsoid")[0, 1] / 1000) == 344
    with pytest.raises(ValueError, match="metric"):
        tacheo.distance(frame)


def test_the_command_needs_a_metric_for_dwithin_on_lonlat(cli, tmp_path):
    (tmp_path / "left.csv").write_text("lon,lat\n0,0\n")
    (tmp_path / "right.csv").write_text("name,lon,lat\nfar,80,0\nnear,0.004,0\n")
    command = ["join", "left.csv", "right.csv", "--predicate", "dwithin", "--distance", 500, "-o", "out.csv"]
    cli(*command, fails="--metric")
    for metric, expected in (("ellipsoid", ["near"]), ("planar", ["far", "near"])):
        cli(*command, "--metric", metric)
        assert pd.read_csv(tmp_path / "out.csv")["name"].tolist() == expected


def test_the_command_takes_prefixed_columns_for_lonlat(cli, tmp_path):
    (tmp_path / "stops.csv").write_text("stop,stop_lat,stop_lon\norigin,60,10\neast,60,11\nnorth,60.7,10\n")
    command = ["nearest", "stops.csv", "--xy", "stop_lon,stop_lat", "-o", "out.csv"]
    cli(*command, fails="--metric")
    cli(*command, "--metric", "ellipsoid")
    assert pd.read_csv(tmp_path / "out.csv")["stop_right"][0] == "east"
