"""Vector files as people save them give the same rows as clean ones, or an error that names the cause."""

import gzip
import json
import zipfile

import geopandas
import pandas as pd
import pyproj
import pytest
import shapely

EWKB = shapely.to_wkb(shapely.set_srid(shapely.Point(-3, 4), 4326), hex=True, include_srid=True)


@pytest.fixture
def join_with_zone(cli, tmp_path):
    """The `site` of each row that lies in the lon/lat square from (-10, 0) to (0, 10)."""
    geopandas.GeoSeries([shapely.box(-10, 0, 0, 10)], crs=4326).to_file(tmp_path / "zone.gpkg")

    def run(name, *options, fails=None):
        cli("join", name, "zone.gpkg", "-o", "out.csv", *options, fails=fails)
        return None if fails else pd.read_csv(tmp_path / "out.csv")["site"].tolist()

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("title.csv", "Survey of 2026\nsite,lon,lat\nZoë,-3,4\n"),
        ("padded_title.csv", "Survey sites,,\n,,\nsite,lon,lat\nZoë,-3,4\n"),
        ("semicolon_title.csv", "Sites, with notes\nsite;lon;lat\nZoë;-3,5;4\n"),
        *[
            ("missing.csv", f"site,lon,lat\nZoë,-3,4\nb,{mark},{mark}\n")
            for mark in ("NA", "NULL", "NaN", "#N/A")
        ],
        ("minus.csv", "site,lon,lat\nZoë,\N{MINUS SIGN}3,4\n"),
        ("ewkb.csv", f"site,geom\nZoë,{EWKB}\n"),
        ("bytea.csv", f"site,geom\nZoë,\\x{EWKB.lower()}\n"),
        ("ewkt.csv", "site,geom\nZoë,SRID=4326;POINT(-3 4)\n"),
        ("nan.csv", "site,wkt\nZoë,POINT (-3 4)\nb,POINT (NaN NaN)\nc,NULL\n"),
        ("blank.csv", "site,lon,lat,the_geom\nZoë,,,POINT (-3 4)\n"),
        ("commas.tsv", "site\tgeometry\nZoë\tLINESTRING (-1 1, -2 5, -7 7)\n"),
    ],
)
def test_tables_as_people_save_them(join_with_zone, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert join_with_zone(name) == ["Zoë"]


def test_a_single_column_tsv_is_not_split_at_commas(cli, tmp_path):
    (tmp_path / "roads.tsv").write_text("geometry\nLINESTRING (1 1, 2 5, 7 7)\n")
    cli("join", "roads.tsv", "roads.tsv", "--count", "-o", "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["geometry"].tolist() == ["LINESTRING (1 1, 2 5, 7 7)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("site,geom\na,SRID=3857;POINT(3 4)\n", "CRS"),
        ("site,x,y,geom\na,3,4,SRID=3857;POINT(3 4)\n", "CRS"),
        (f"site,lon,lat,geom\na,3,4,{shapely.box(0, 0, 9, 9).wkb_hex}\n", "another geometry"),
        ("site,Longitude (W),Latitude (N)\na,3,4\n", "west or south"),
        ("site,geom\na,SRID=4326;POINT(3 4)\nb,SRID=3857;POINT(3 4)\n", "SRID"),
    ],
)
def test_ambiguous_tables_are_refused(join_with_zone, tmp_path, text, message):
    (tmp_path / "sites.csv").write_text(text)
    join_with_zone("sites.csv", fails=message)


def write_shapefile(path, encoding):
    geopandas.GeoDataFrame({"site": ["Zoë"]}, geometry=[shapely.Point(-3, 4)], crs=4326).to_file(
        path, encoding=encoding
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_in_another_encoding_needs_the_option(join_with_zone, tmp_path, encoding):
    (tmp_path / "sites.csv").write_text("site,lon,lat\nZoë,-3,4\n", encoding)
    join_with_zone("sites.csv", fails="--encoding")
    assert join_with_zone("sites.csv", "--encoding", encoding) == ["Zoë"]


def test_a_shapefile_without_a_declared_encoding_needs_the_option(join_with_zone, tmp_path):
    write_shapefile(tmp_path / "sites.shp", "latin1")
    assert join_with_zone("sites.shp") == ["Zoë"]
    (tmp_path / "sites.cpg").unlink()
    table = bytearray((tmp_path / "sites.dbf").read_bytes())
    table[29] = 0  # the language driver ID
    (tmp_path / "sites.dbf").write_bytes(table)
    join_with_zone("sites.shp", fails="--encoding")
    assert join_with_zone("sites.shp", "--encoding", "latin1") == ["Zoë"]


def test_archives(join_with_zone, tmp_path):
    write_shapefile(tmp_path / "sites.shp", "utf-8")
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("README.txt", "Sites, 2026")
        for path in tmp_path.glob("sites.*"):
            archive.write(path, f"data/{path.name}")
    assert join_with_zone("download.zip") == ["Zoë"]
    compressed = gzip.compress("site,lon,lat\nZoë,-3,4\n".encode())
    (tmp_path / "sites.csv.gz").write_bytes(compressed)
    assert join_with_zone("sites.csv.gz") == ["Zoë"]
    (tmp_path / "cut.csv.gz").write_bytes(compressed[:-10])
    join_with_zone("cut.csv.gz", fails="truncated")


def write_geojson(path, kind, coordinates):
    feature = {
        "type": "Feature",
        "properties": {"site": "a"},
        "geometry": {"type": kind, "coordinates": coordinates},
    }
    path.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))


def test_geojson_with_elevation_joins_with_lonlat(join_with_zone, tmp_path):
    write_geojson(tmp_path / "in.geojson", "Point", [-3, 4, 120])
    assert join_with_zone("in.geojson") == ["a"]


def test_geojson_with_a_null_ordinate_is_refused(join_with_zone, tmp_path):
    polygons = [[[[0, 0], [3, 0], [3, None], [0, 0]]], [[[10, 10], [13, 10], [13, 13], [10, 10]]]]
    write_geojson(tmp_path / "in.geojson", "MultiPolygon", polygons)
    join_with_zone("in.geojson", fails="in.geojson")


@pytest.mark.parametrize("values", [[2**64 - 1], [2**53 + 1, 1.5]])
def test_geojson_values_that_gdal_would_change_are_refused(join_with_zone, tmp_path, values):
    point = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [-3, 4]}}
    features = [point | {"properties": {"site": value}} for value in values]
    (tmp_path / "in.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    join_with_zone("in.geojson", fails="in.geojson")


def test_a_prj_file_gives_a_table_its_crs(cli, tmp_path):
    (tmp_path / "sites.csv").write_text("wkt\nPOINT (1 2)\nPOINT (3 4)\n")
    (tmp_path / "sites.prj").write_text(pyproj.CRS(4326).to_wkt("WKT1_ESRI"))
    cli("nearest", "sites.csv", "-o", "out.csv", fails="--metric")


def test_a_truncated_prj_file_is_refused(join_with_zone, tmp_path):
    write_shapefile(tmp_path / "sites.shp", "utf-8")
    (tmp_path / "sites.prj").write_text((tmp_path / "sites.prj").read_text()[:50])
    join_with_zone("sites.shp", fails="CRS")


def test_right_layer_applies_to_a_single_file(cli, tmp_path):
    for layer, coordinates in (("sites", [[0, 0], [1, 0]]), ("depots", [[100, 0]])):
        geopandas.GeoSeries(shapely.points(coordinates), crs=3857).to_file(
            tmp_path / "both.gpkg", layer=layer
        )
    cli("nearest", "both.gpkg", "--left-layer", "sites", "--right-layer", "depots", "-o", "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["distance"].tolist() == [100, 99]
