import contextlib
import gzip
import json
import resource
import sqlite3
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import geopandas
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
import tacheo
from rasters import snapshot

CLEAN = 'code,name,lon,lat\n007,Zoë,0.5,0.25\n010,"Hill; ""Top"", north",1.5,0.75\n011,Far,9.125,9.5\n'


@pytest.fixture
def zones(tmp_path):
    frame = geopandas.GeoDataFrame(
        {"zone": ["west", "east"], "name": ["W", None]}, geometry=shapely.box([0, 1], 0, [1, 2], 1), crs=4326
    )
    frame.to_file(tmp_path / "zones.gpkg")
    return frame


@pytest.fixture
def sites(random):
    columns = {
        "code": [f"{i:04}é" for i in range(80)],
        "size": np.arange(80) * 10**10,
        "share": random.integers(0, 99, 80) / 8,
    }
    return geopandas.GeoDataFrame(columns, geometry=shapely.points(random.uniform(0, 2.5, (80, 2))), crs=4326)


def table(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("list")


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson", "fgb"])
@pytest.mark.parametrize("how", ["inner", "left"])
def test_join_keeps_types_and_text(cli, tmp_path, sites, zones, suffix, how):
    sites.to_file(tmp_path / f"sites.{suffix}")
    sites = geopandas.read_file(tmp_path / f"sites.{suffix}")
    cli(
        "join",
        f"sites.{suffix}",
        "zones.gpkg",
        "--predicate",
        "within",
        "--how",
        how,
        "-o",
        f"out/joined.{suffix}",
    )
    joined, expected = (
        geopandas.read_file(tmp_path / f"out/joined.{suffix}"),
        geopandas.sjoin(sites, zones, how, "within"),
    )
    columns = ["code", "size", "share", "zone", "geometry"]
    pd.testing.assert_frame_equal(joined[columns], expected[columns].reset_index(drop=True))
    assert joined.crs == sites.crs


def test_a_large_right_side_streams(cli, tmp_path, zones, random):
    points = random.uniform(0, 3, (300_000, 2))
    pd.DataFrame(points, columns=["lon", "lat"]).to_csv(tmp_path / "many.csv", index=False)
    expected = tacheo.join(zones, points, "contains")
    cli("join", "zones.gpkg", "many.csv", "--count", "-o", "counts.gpkg")
    assert geopandas.read_file(tmp_path / "counts.gpkg")["count"].tolist() == expected.counts().tolist()
    cli("join", "zones.gpkg", "many.csv", "-o", "pairs.csv")
    assert pd.read_csv(tmp_path / "pairs.csv")["index_right"].tolist() == sorted(expected.indices)
    (tmp_path / "few.csv").write_text(CLEAN, encoding="utf-8")
    cli("nearest", "few.csv", "many.csv", "-k", 3, "--metric", "sphere", "-o", "near.csv")
    indices, _ = tacheo.nearest([[0.5, 0.25], [1.5, 0.75], [9.125, 9.5]], points, k=3, metric="sphere")
    assert pd.read_csv(tmp_path / "near.csv")["index_right"].tolist() == indices.ravel().tolist()


@pytest.mark.parametrize("rows", [0, 40, 9000])
def test_a_geopackage_gets_a_sound_index(cli, tmp_path, zones, random, rows):
    points = random.uniform(0, 1, (rows, 2))
    pd.DataFrame(points, columns=["lon", "lat"]).to_csv(tmp_path / "sites.csv", index=False)
    path = tmp_path / 'it\'s "odd".gpkg'
    cli("join", "sites.csv", "zones.gpkg", "-o", path)
    with contextlib.closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT rtreecheck(?)", [f"rtree_{path.stem}_geom"]).fetchone() == ("ok",)
    assert pyogrio.read_info(path)["capabilities"]["fast_spatial_filter"]
    geopandas.GeoDataFrame(geometry=[shapely.Point(0.1, 0.1)], crs=4326).to_file(path, mode="a")
    assert (
        len(geopandas.read_file(path, bbox=(0, 0, 0.3, 0.4))) == (points < (0.3, 0.4)).all(axis=1).sum() + 1
    )


def test_nearest_and_distance_give_every_digit(cli, tmp_path, sites):
    sites.to_file(tmp_path / "sites.gpkg")

    def result(*words):
        cli(*words, "sites.gpkg", "--metric", "ellipsoid", "-o", "out.csv")
        return pd.read_csv(tmp_path / "out.csv", float_precision="round_trip")

    indices, distances = tacheo.nearest(sites, k=2, metric="ellipsoid")
    assert result("nearest", "-k", 2)[["index_right", "distance"]].to_dict("list") == {
        "index_right": list(indices.flat),
        "distance": list(distances.flat),
    }
    matrix = tacheo.distance(sites, metric="ellipsoid")
    assert result("distance")["distance"].tolist() == list(matrix.flat)
    assert sorted(result("distance", "--within", 3e4)["distance"]) == sorted(matrix[matrix <= 3e4])
    cli("nearest", "sites.gpkg", "-o", "out.csv", fails="--metric ellipsoid")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("lon,lat", " Lon , LATITUDE (deg)"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", ";").replace('"";', '"",').replace(".", ","),
        "sep=|\n" + CLEAN.replace(",", "|").replace('""|', '"",'),
        CLEAN.replace("0.5,0.25", '"0,5", "0,25"'),
    ],
)
def test_csv_as_spreadsheets_save_it(cli, tmp_path, zones, text):
    (tmp_path / "sites.csv").write_bytes(text.encode())
    cli("join", "sites.csv", "zones.gpkg", "--how", "left", "-o", "out.csv")
    assert list(table(tmp_path / "out.csv").values()) == [
        ["007", "010", "011"],
        ["Zoë", 'Hill; "Top", north', "Far"],
        ["0.5", "1.5", "9.125"],
        ["0.25", "0.75", "9.5"],
        ["0", "1", ""],
        ["west", "east", ""],
        ["W", "", ""],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "012,Comma,0,5,0,5\n", "line 5: there are 6 cells"),
        (CLEAN + "012,Short\n", "line 5: there are 2 cells"),
        (CLEAN + '012,"Open,0,0\n013,Next,0,0\n', "line 5: a quote opens here"),
        (CLEAN + "012,Text,n/a,0\n", "line 5: lon is 'n/a'"),
        (CLEAN + "012,Half,,0\n", "line 5: lon is ''"),
        (CLEAN + "012,Swapped,40,-120\n", "line 5: the latitude -120"),
        ('x,y\n"1,250",3\n', "decimals or thousands"),
        ("x;y\n1,5;3\n512.345;3\n", "line 3: x is '512.345'"),
        ("x;y\n530.123;180.456\n", "decimals or thousands"),
        ("name,x,y,note\nA,1,2,\nFlat 3,12,5,6,\n", "line 3: there are 5 cells"),
        ('lon,lat,wkt\n0,0,"LINESTRING (0 0, 1 1)"\n', "both coordinates and another geometry"),
        ("wkt\nPOINT (1)\n", "line 2: 'POINT (1)' is not WKT"),
        (CLEAN.encode("latin-1"), "line 2: the text is not UTF-8"),
    ],
)
def test_csv_faults_name_their_line(cli, tmp_path, zones, text, message):
    (tmp_path / "sites.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    cli("join", "sites.csv", "zones.gpkg", "-o", "out.csv", fails=message)
    assert not (tmp_path / "out.csv").exists()


def test_rows_with_no_geometry_are_reported_and_formulas_stay_text(cli, tmp_path, zones):
    (tmp_path / "sites.csv").write_text('note,WKT\n=1+1,"LINESTRING (0.5 0.5, 1.5 0.5)"\n-2.5E-01,\n')
    result = cli("join", "sites.csv", "zones.gpkg", "--count", "-o", "out.csv")
    assert "1 of the 2 rows of sites.csv have no geometry" in result.stderr
    assert (table(tmp_path / "out.csv")["note"], table(tmp_path / "out.csv")["count"]) == (
        ["'=1+1", "-2.5E-01"],
        ["2", "0"],
    )
    cli("join", "sites.csv", "zones.gpkg", "--count", "--verbatim", "-o", "out.csv")
    assert table(tmp_path / "out.csv")["note"][0] == "=1+1"


def test_failures_leave_the_files_as_they_were(cli, tmp_path, sites, zones):
    sites.to_crs(3857).to_file(tmp_path / "projected.gpkg")
    sites.assign(code="x" * 300).to_file(tmp_path / "wordy.gpkg")
    sites.to_file(tmp_path / "cut.shp")
    (tmp_path / "cut.shp").write_bytes((tmp_path / "cut.shp").read_bytes()[:900])
    cli("join", "zones.gpkg", "zones.gpkg", "-o", "out.shp")
    before = snapshot(tmp_path)
    assert "4326" in cli("join", "projected.gpkg", "zones.gpkg", "-o", "out.shp", fails="3857").stderr
    cli("join", "wordy.gpkg", "zones.gpkg", "-o", "out.shp", fails="without losing data")
    cli("join", "cut.shp", "zones.gpkg", "-o", "out.shp", fails="truncated")
    cli("join", "wordy.gpkg", "zones.gpkg", "-o", "zones.gpkg", fails="would overwrite an input")
    cli(
        "join",
        "wordy.gpkg",
        "zones.gpkg",
        "--predicate",
        "near",
        "-o",
        "out.shp",
        fails="predicate must be one of",
    )
    for suffix in ("gpkg", "geojson", "fgb", "csv", "shp"):
        source = "zones.gpkg" if suffix == "shp" else "wordy.gpkg"
        cap = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))}
        cli("join", source, "zones.gpkg", "-o", f"out.{suffix}", fails=f"cannot write out.{suffix}", **cap)
    assert snapshot(tmp_path) == before


def test_named_columns_and_crs(cli, tmp_path, zones):
    (tmp_path / "trips.csv").write_text("lon,lat,to_lon,to_lat\n0.5,0.5,1.5,0.5\n")
    cli("join", "trips.csv", "zones.gpkg", "--xy", "To_Lon,to_lat", "-o", "out.csv")
    assert table(tmp_path / "out.csv")["zone"] == ["east"]
    cli(
        "join",
        "trips.csv",
        "zones.gpkg",
        "--xy",
        "dest_lon,to_lat",
        "-o",
        "out.csv",
        fails="no CSV input has",
    )
    (tmp_path / "grid.csv").write_text("easting,northing\n530000,180000\n")
    cli("nearest", "trips.csv", "grid.csv", "--crs", "EPSG:27700", "-o", "out.csv", fails="different CRSs")


def test_keys_lists_and_date_like_text_survive(cli, tmp_path, zones):
    zones.assign(key=[101, 205]).to_file(tmp_path / "keyed.gpkg", FID="key")
    feature = {
        "type": "Feature",
        "properties": {"day": "2020/01/02", "ids": [1, 2]},
        "geometry": {"type": "Point", "coordinates": [1.5, 0.5]},
    }
    (tmp_path / "one.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    cli("join", "one.geojson", "keyed.gpkg", "-o", "out.csv")
    row = table(tmp_path / "out.csv")
    assert (row["day"], json.loads(row["ids"][0]), row["key"]) == (["2020/01/02"], [1, 2], ["205"])


def test_a_geopackage_keeps_its_other_layers(cli, tmp_path, zones):
    zones.to_file(tmp_path / "project.gpkg", layer="keep")
    cli("join", "zones.gpkg", "zones.gpkg", "-o", "project.gpkg", fails="would delete its layer keep")


def test_curved_types_with_straight_edges(cli, tmp_path, zones):
    (tmp_path / "flat.csv").write_text('wkt\n"MULTISURFACE (((0 0, 1 0, 0 1, 0 0)))"\n')
    cli("join", "flat.csv", "zones.gpkg", "--count", "-o", "out.csv")
    assert table(tmp_path / "out.csv")["count"] == ["2"]
    (tmp_path / "arc.csv").write_text('wkt\n"CIRCULARSTRING (0 0, 1 1, 2 0)"\n')
    cli("join", "arc.csv", "zones.gpkg", "-o", "out.csv", fails="line 2: the geometry has arcs")


GEOJSON_LAYOUTS = {
    "collection": lambda features: json.dumps({"type": "FeatureCollection", "features": features}),
    "lines": lambda features: "\r\n\r\n".join(map(json.dumps, features)),
    "records": lambda features: "".join(f"\x1e{json.dumps(one, indent=1)}\n" for one in features),
}


@pytest.mark.parametrize("layout", GEOJSON_LAYOUTS)
@pytest.mark.parametrize("ids", [[0, 1], [4, 4], [70, -3], ["a", "b"], None])
def test_geojson_feature_ids_survive(cli, tmp_path, ids, layout):
    point = {"type": "Feature", "properties": {"n": 1}, "geometry": {"type": "Point", "coordinates": [1, 2]}}
    features = [point | {"id": value} for value in ids] if ids else [point, point]
    (tmp_path / "in.geojson").write_text(GEOJSON_LAYOUTS[layout](features))
    cli("join", "in.geojson", "in.geojson", "--count", "-o", "out.csv")
    assert table(tmp_path / "out.csv").get("id") == (ids and list(map(str, ids)))


@pytest.mark.parametrize("layout", GEOJSON_LAYOUTS)
def test_ids_survive_in_a_long_compressed_file(cli, tmp_path, layout):
    point = {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}}
    ids = range(9000, 0, -3)
    text = GEOJSON_LAYOUTS[layout]([point | {"id": value} for value in ids])
    (tmp_path / "in.geojson.gz").write_bytes(gzip.compress(text.encode()))
    cli("join", *["/vsigzip/in.geojson.gz"] * 2, "--count", "-o", "out.csv")
    assert table(tmp_path / "out.csv")["id"] == list(map(str, ids))


def test_ids_survive_in_a_sequence_at_a_url(cli, tmp_path, monkeypatch):
    point = {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}}
    (tmp_path / "in.geojsonl").write_text(GEOJSON_LAYOUTS["lines"]([point | {"id": 7}, point | {"id": 3}]))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cli(
            "join",
            f"http://127.0.0.1:{server.server_port}/in.geojsonl",
            "in.geojsonl",
            "--count",
            "-o",
            "out.csv",
        )
        server.shutdown()
    assert table(tmp_path / "out.csv")["id"] == ["7", "3"]


@pytest.mark.parametrize("layout", GEOJSON_LAYOUTS)
@pytest.mark.parametrize("ids", [[1, None], [5, "a"], [1, 2.5], [None, 7]])
def test_geojson_ids_of_mixed_kinds_are_refused(cli, tmp_path, ids, layout):
    point = {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}}
    features = [point if value is None else point | {"id": value} for value in ids]
    (tmp_path / "in.geojson").write_text(GEOJSON_LAYOUTS[layout](features))
    cli("join", "in.geojson", "in.geojson", "-o", "out.csv", fails="feature 2: the features' ids must be")


@pytest.mark.parametrize("suffix", ["fgb", "gpkg", "shp", "geojson"])
def test_a_join_with_no_matches_gives_a_file_that_opens(cli, tmp_path, suffix):
    (tmp_path / "a.csv").write_text("lon,lat\n0,0\n")
    (tmp_path / "b.csv").write_text("lon,lat\n5,5\n")
    cli("join", "a.csv", "b.csv", "-o", f"out.{suffix}")
    written = geopandas.read_file(tmp_path / f"out.{suffix}")
    assert (len(written), written.crs) == (0, "EPSG:4326")
