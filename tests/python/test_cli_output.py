"""The command's vector output keeps every value, or fails and leaves existing files as they were."""

import datetime
import json
import os
import resource
import sqlite3
import stat
import subprocess
import time

import geopandas
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from paths import COMMAND
from rasters import snapshot, write

FORMATS = ["gpkg", "fgb", "geojson", "shp", "csv"]

# Each column has the values of two rows, and the formats that must refuse it.
FIELDS = {
    "text": (["Zoë 東京", "007"], ""),
    "long_text": (["é" * 200, "a"], "shp"),
    "boolean": ([True, False], ""),
    "int16": (np.array([-32768, 7], "i2"), ""),
    "int32": (np.array([-(2**31), 2**31 - 1], "i4"), ""),
    "int64": ([-(10**17) + 1, 2**53 + 1], ""),
    "largest_int64": ([0, 2**63 - 1], "shp"),
    "float32": (np.array([0.1, 16777216], "f4"), ""),
    "float64": ([0.1 + 0.2, 1 / 3], ""),
    "extremes": ([1.2345678901234567e-300, 1.7e308], ""),
    "infinity": ([np.inf, -np.inf], "geojson shp"),
    "null": ([None, 2.5], ""),
    "time_of_day": (pd.to_datetime(["2020-01-31 12:34:56.789", "1969-07-20 20:17:40.000"]), ""),
    "time_zone": (pd.to_datetime(["2020-01-31 12:34:56+05:30", "2021-06-01 00:00:00+05:30"]), ""),
}

SHAPES = {
    "point": "POINT {} ({})",
    "line": "LINESTRING {0} ({1}, 5 6{2})",
    "polygon": "POLYGON {0} (({1}, 0 9{2}, 9 9{2}, {1}))",
    "multipoint": "MULTIPOINT {0} (({1}), (5 6{2}))",
}


def write_layer(path, geometries=None, crs=3857, layer=None, **columns):
    geometries = shapely.points([[1, 1], [2, 2]]) if geometries is None else geometries
    geopandas.GeoDataFrame(columns, geometry=list(geometries), crs=crs).to_file(path, layer=layer)


@pytest.fixture
def copy(cli, tmp_path):
    """Passes every row of `source` to `target`."""

    def run(source, target, **options):
        return cli("join", source, source, "--count", "-o", target, **options)

    write_layer(tmp_path / "sites.gpkg")
    return run


def read_column(path, expected):
    """Text is parsed, as CSV has no other type and a shapefile has none for a time of day."""
    if path.suffix == ".csv":
        values = pd.read_csv(path, dtype=str)["value"]
    else:
        values = geopandas.read_file(path, datetime_as_string=True)["value"]
    if expected.dtype.kind == "M":
        return pd.to_datetime(values, format="ISO8601")
    if expected.dtype.kind == "b":
        return values.astype(int).astype(bool)
    return values.map({"i": int, "f": float}.get(expected.dtype.kind, str)).astype(expected.dtype)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("name", FIELDS)
def test_every_field_type_survives(copy, tmp_path, name, suffix):
    values, refusing_formats = FIELDS[name]
    expected = pd.Series(values)
    write_layer(tmp_path / "in.gpkg", value=values)
    if suffix in refusing_formats.split():
        copy("in.gpkg", f"out.{suffix}", fails="without losing data")
        assert not list(tmp_path.glob("out.*"))
        return
    copy("in.gpkg", f"out.{suffix}")
    actual = read_column(tmp_path / f"out.{suffix}", expected)
    assert ((actual == expected) | (actual.isna() & expected.isna())).all(), actual.tolist()


@pytest.mark.parametrize("suffix", FORMATS)
def test_dates_times_lists_and_bytes_survive(copy, tmp_path, suffix):
    connection = sqlite3.connect(tmp_path / "sites.gpkg", isolation_level=None)
    connection.execute("ALTER TABLE sites ADD day DATE DEFAULT '1999-12-31'")
    connection.execute("ALTER TABLE sites ADD data BLOB DEFAULT x'00FF10'")
    connection.close()
    properties = {"list": [0.1 + 0.2, 2], "names": ["a,b", "c"], "object": {"key": 1}}
    feature = {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": "Point", "coordinates": [1, 2]},
    }
    (tmp_path / "in.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    rows = {}
    for source in ("sites.gpkg", "in.geojson"):
        copy(source, f"out.{suffix}")
        rows |= geopandas.read_file(tmp_path / f"out.{suffix}", datetime_as_string=True).iloc[0].to_dict()
    assert pd.Timestamp(rows["day"]).date() == datetime.date(1999, 12, 31)
    assert rows["data"] in (b"\x00\xff\x10", "00FF10")
    for name, expected in properties.items():
        value = rows[name]
        assert (json.loads(value) if isinstance(value, str) else np.asarray(value).tolist()) == expected


def read_geometry(path):
    """pyogrio drops M, so this reads the blob of a GeoPackage that GDAL's own tool makes."""
    converted = path.with_name("converted.gpkg")
    subprocess.run(["ogr2ogr", "-nln", "layer", "-lco", "GEOMETRY_NAME=blob", converted, path], check=True)
    (blob,) = sqlite3.connect(converted).execute("SELECT blob FROM layer").fetchone()
    envelope_bytes = (0, 32, 48, 48, 64)[blob[3] >> 1 & 7]
    return shapely.from_wkb(blob[8 + envelope_bytes :])


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("dimensions", ["", "Z", "M", "ZM"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_dimension_survives(copy, tmp_path, shape, dimensions, suffix):
    further = " 7.0000000000000009" * len(dimensions)
    text = SHAPES[shape].format(dimensions, f"0.30000000000000004 1e-20{further}", further)
    (tmp_path / "in.csv").write_text(f'wkt,id\n"{text}",1\n')
    if suffix == "geojson" and "M" in dimensions:
        copy("in.csv", "out.geojson", fails="without losing data")
        return
    copy("in.csv", f"out.{suffix}")
    assert read_geometry(tmp_path / f"out.{suffix}").wkb == shapely.from_wkt(text).wkb


def test_geopandas_opens_a_flatgeobuf_with_z_from_a_shapefile(copy, tmp_path):
    line = shapely.LineString([(0, 0, 5), (1, 1, 6)])
    write_layer(tmp_path / "pipes.shp", [line])
    copy("pipes.shp", "out.fgb")
    assert geopandas.read_file(tmp_path / "out.fgb").geometry[0].wkb == line.wkb


@pytest.mark.parametrize("suffix", FORMATS[:-1])
def test_a_crs_without_a_code_survives(copy, tmp_path, suffix):
    write_layer(tmp_path / "in.gpkg", crs="+proj=laea +lat_0=50 +lon_0=10 +datum=WGS84")
    copy("in.gpkg", f"out.{suffix}")
    centre = geopandas.read_file(tmp_path / f"out.{suffix}").to_crs(4326).geometry[0]
    assert (centre.x, centre.y) == pytest.approx((10, 50), abs=1e-4)


@pytest.mark.filterwarnings("ignore:'crs' was not provided")
def test_an_unknown_crs_does_not_become_lonlat(copy, tmp_path):
    write_layer(tmp_path / "in.shp", crs=None)
    copy("in.shp", "out.gpkg")
    assert sqlite3.connect(tmp_path / "out.gpkg").execute(
        "SELECT srs_id FROM gpkg_geometry_columns"
    ).fetchone() == (-1,)


def test_a_locked_geopackage_keeps_its_layers(copy, tmp_path):
    for layer in ("roads", "parcels"):
        write_layer(tmp_path / "project.gpkg", layer=layer)
    connection = sqlite3.connect(tmp_path / "project.gpkg", isolation_level=None)
    connection.execute("BEGIN EXCLUSIVE")
    copy("sites.gpkg", "project.gpkg", fails="project.gpkg")
    connection.close()
    assert set(pyogrio.list_layers(tmp_path / "project.gpkg")[:, 0]) == {"roads", "parcels"}


@pytest.mark.parametrize(
    "source", ["GPKG:sites.gpkg:sites", "./sites.gpkg", "link.gpkg", "view.vrt", "union.vrt"]
)
def test_an_input_is_never_overwritten(copy, tmp_path, source):
    (tmp_path / "link.gpkg").symlink_to("sites.gpkg")
    layer = '<OGRVRTLayer name="sites"><SrcDataSource>sites.gpkg</SrcDataSource></OGRVRTLayer>'
    (tmp_path / "view.vrt").write_text(f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    union = f'<OGRVRTUnionLayer name="all">{layer}</OGRVRTUnionLayer>'
    (tmp_path / "union.vrt").write_text(f"<OGRVRTDataSource>{union}</OGRVRTDataSource>")
    before = snapshot(tmp_path)
    copy(source, "sites.gpkg", fails="input")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("missing_bytes", [1, 100, 50_000])
def test_a_failed_write_keeps_the_old_output(copy, tmp_path, random, suffix, missing_bytes):
    write_layer(tmp_path / "many.gpkg", shapely.points(random.random((3000, 2))), name=["site"] * 3000)
    copy("many.gpkg", f"out.{suffix}")
    before = snapshot(tmp_path)
    limit = max(path.stat().st_size for path in tmp_path.glob("out.*")) - missing_bytes
    copy(
        "many.gpkg",
        f"out.{suffix}",
        fails="cannot write",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_replaced_output_keeps_its_permissions(copy, tmp_path, suffix):
    copy("sites.gpkg", f"out.{suffix}")
    for path in tmp_path.glob("out.*"):
        path.chmod(0o600)
    copy("sites.gpkg", f"out.{suffix}", preexec_fn=lambda: os.umask(0o022))
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("out.*")} == {0o600}


def test_a_linked_shapefile_is_replaced_whole(copy, tmp_path):
    (tmp_path / "real").mkdir()
    write_layer(tmp_path / "real/target.shp", old=[1, 2])
    (tmp_path / "link.shp").symlink_to("real/target.shp")
    copy("sites.gpkg", "link.shp")
    assert list(geopandas.read_file(tmp_path / "real/target.shp")) == ["count", "geometry"]


def test_the_prj_file_of_another_dataset_is_kept(copy, tmp_path):
    write(tmp_path / "site.asc", np.zeros((3, 3), "f4"), driver="AAIGrid")
    before = snapshot(tmp_path)
    copy("sites.gpkg", "site.shp", fails="site.prj")
    assert snapshot(tmp_path) == before


def test_a_shapefile_keeps_a_datum_shift(copy, tmp_path):
    write_layer(tmp_path / "in.gpkg", crs="+proj=utm +zone=33 +ellps=intl +towgs84=-87,-98,-121")
    copy("in.gpkg", "out.shp")
    assert "TOWGS84[-87,-98,-121" in (tmp_path / "out.prj").read_text()


def test_the_printed_path_exists(copy, tmp_path):
    assert len(geopandas.read_file(tmp_path / copy("sites.gpkg", "OUT.SHP").stdout.strip())) == 2


def test_a_later_run_removes_the_staging_directory_of_a_killed_one(cli, tmp_path, random):
    write(tmp_path / "dem.tif", random.random((1000, 1000), "f4"))
    with subprocess.Popen([COMMAND, "terrain", "dem.tif", "-m", "all", "-o", "out"], cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob("out/.tacheo-*/new/*")):
            time.sleep(0.002)
        process.kill()
    cli("terrain", "dem.tif", "-o", "out")
    assert not list(tmp_path.glob("out/.tacheo-*"))
