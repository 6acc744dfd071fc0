import pickle
import subprocess
import sys

import geopandas
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import shapely
import tacheo
from shapely import from_wkt
from shapes import random_column, random_geometry
from tacheo import _core, _shapely
from tacheo._call import Call
from tacheo._geometries import to_column


def assert_same(form, column):
    expected = [geometry is not None for geometry in column]
    assert tacheo.equals_exact(form, column).tolist() == expected
    assert tacheo.equals_exact(tacheo.Geometries(form), column).tolist() == expected


def arrow_table(column, crs=None, **options):
    return pa.table(
        geopandas.GeoDataFrame({"id": range(len(column))}, geometry=list(column), crs=crs).to_arrow(**options)
    )


@pytest.fixture
def column(random):
    rows = random_column(random, 300)
    return np.append(
        rows[shapely.get_type_id(rows) != 2], [None, from_wkt("POINT EMPTY"), from_wkt("POLYGON EMPTY")]
    )


def test_arrays_of_any_layout(random):
    points = random.integers(0, 99, (40, 2)).astype(float)
    packed = np.zeros(40, dtype=[("flag", "u1"), ("xy", "f8", 2)])
    packed["xy"] = points
    forms = [
        np.asfortranarray(points),
        np.repeat(points, 2, axis=1)[:, ::2],
        points[::-1].copy()[::-1],
        packed["xy"],
    ]
    forms += [points[:, ::-1].copy()[:, ::-1], points.tolist(), pd.DataFrame(points)]
    for form in forms + [points.astype(dtype) for dtype in ("f4", ">f8", "u1", "i8")]:
        assert_same(form, shapely.points(points))


@pytest.mark.parametrize("flavor", ["iso", "extended"])
@pytest.mark.parametrize("byte_order", [0, 1])
def test_wkb(column, flavor, byte_order):
    column = np.array([g for g in column if g is None or "EMPTY" not in g.wkt])
    options = {"flavor": flavor, "byte_order": byte_order, "include_srid": flavor == "extended"}
    for rows in (column, shapely.set_srid(shapely.force_3d(column, 7), 4326)):
        assert_same(shapely.to_wkb(rows, **options), column)
    assert_same(shapely.to_wkb(column, hex=True, **options).tolist(), column)


def test_containers(column):
    series = geopandas.GeoSeries(column)
    for form in (
        list(column),
        series,
        series.array,
        series.to_frame("geometry"),
        series.to_wkb(),
        pd.Series(column),
        np.array([pd.NA if row is None else row for row in column]),
    ):
        assert_same(form, column)
    assert_same([pd.NA, column[1].wkb_hex], np.array([None, column[1]]))
    assert_same(column[::-2], column[::-2].copy())


def test_shapely_is_read_in_place_and_the_public_route_agrees(random, monkeypatch):
    assert _shapely.reads_in_place() or sys.platform == "win32"
    column = np.append(random_column(random, 300), [None, from_wkt("POINT Z (1 2 3)")])
    in_place = tacheo.Geometries(column)
    monkeypatch.setattr(_shapely, "reads_in_place", lambda: False)
    assert_same(in_place, column)


@pytest.mark.parametrize("in_place", [True, False])
def test_a_shapely_point_of_nans_is_empty_on_both_routes(monkeypatch, in_place):
    if not in_place:
        monkeypatch.setattr(_shapely, "reads_in_place", lambda: False)
    column = [shapely.Point(), shapely.Point(np.nan, np.nan), shapely.Point(1, 1)]
    assert tacheo.intersects(column, shapely.box(0, 0, 2, 2)).tolist() == [False, False, True]
    with pytest.raises(ValueError, match="row 1 has a non-finite coordinate"):
        tacheo.Geometries([shapely.Point(), shapely.Point(1, np.nan)])


def test_works_when_shapely_hides_its_interface():
    code = """
import shapely, tacheo
del shapely.lib._C_API
assert tacheo.contains(shapely.box(0, 0, 2, 2), [shapely.Point(1, 1), None]).tolist() == [True, False]
assert not tacheo._shapely.reads_in_place()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_numpy_is_the_only_import():
    code = "import sys, tacheo; tacheo.distance([[0, 0]]);"
    code += "assert not {'shapely', 'pandas', 'tqdm'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("kind", ["point", "line", "holed", "multipoint", "multiline", "multipolygon"])
@pytest.mark.parametrize("interleaved", [True, False])
@pytest.mark.parametrize("with_z", [False, True])
def test_native_geoarrow(random, kind, interleaved, with_z):
    column = np.array([random_geometry(random, kind) for _ in range(50)])
    for rows in (column, np.insert(column, 9, None)):
        table = arrow_table(
            shapely.force_3d(rows) if with_z else rows, geometry_encoding="geoarrow", interleaved=interleaved
        )
        assert_same(table, rows)
        assert_same(table.slice(5, 30), rows[5:35])
        assert_same(table.to_batches()[0].slice(12), rows[12:])
        assert_same(pa.concat_tables([table.slice(0, 7), table.slice(7, 0), table.slice(7)]), rows)
    assert_same(geopandas.GeoSeries(column).to_arrow("geoarrow", interleaved=interleaved), column)


@pytest.mark.parametrize("storage", [pa.binary(), pa.large_binary(), pa.binary_view()])
def test_wkb_in_arrow(column, storage):
    array = pa.array(shapely.to_wkb(column), storage)
    assert_same(array, column)
    assert_same(pa.chunked_array([array[10:20], array[20:]]), column[10:])


def test_geoarrow_brings_its_crs():
    table = arrow_table([shapely.Point(0, 0)], crs=4326)
    assert tacheo.Geometries(table).crs == "EPSG:4326"
    with pytest.raises(ValueError, match="left and right have different CRSs"):
        tacheo.join(table, geopandas.GeoSeries([shapely.Point(0, 0)], crs=3857))


def lines_over(offsets, coordinates):
    vertices = pa.FixedSizeListArray.from_arrays(pa.array(coordinates), 2)
    lines = pa.Array.from_buffers(
        pa.list_(vertices.type), len(offsets) - 1, [None, pa.py_buffer(offsets)], children=[vertices]
    )
    field = pa.field("geometry", lines.type, metadata={"ARROW:extension:name": "geoarrow.linestring"})
    return pa.table([lines], schema=pa.schema([field]))


def test_a_call_does_not_copy_geoarrow_coordinates():
    coordinates = np.array([0.0, 0, 1, 0, 9, 9])
    with Call("join", None, None, False) as options:
        lines = to_column(lines_over(np.array([0, 3], "i4"), coordinates), "lines", options).read(options)
        coordinates[2:4] = 0, 1
        corner = to_column([[0, 1]], "corner", options).read(options)
        assert _core.count(lines, corner, "intersects", None, None, options).tolist() == [1]


@pytest.mark.parametrize("bad", [-1, 1, 99])
def test_arrow_offsets_are_checked(bad):
    offsets = np.array([0, 2, 4, 6], "i4")
    table = lines_over(offsets, np.arange(12.0))
    offsets[2] = bad
    with pytest.raises(ValueError, match="data: row 1 has Arrow offsets"):
        tacheo.Geometries(table)


def test_geometries_do_not_follow_later_edits():
    points = np.zeros((1, 2))
    converted = tacheo.Geometries(points)
    points += 5
    assert tacheo.distance(converted, [[3, 4]]).tolist() == [[5]]


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        ([shapely.Point(0, 0), 7], TypeError, "data: row 1 is of type int"),
        ([shapely.Point(0, 0).wkb, b"\x01\x01"], ValueError, "data: row 1 is truncated"),
        (["POINT (0 0)"], ValueError, "row 0 is text but not hexadecimal"),
        (from_wkt(["POINT (0 0)", "LINESTRING (0 0, 1 inf)"]), ValueError, "row 1 has a non-finite"),
        (shapely.points([[np.nan, 1]]), ValueError, "row 0 has a non-finite"),
        (shapely.points([[1, np.nan]]), ValueError, "row 0 has a non-finite"),
        (np.ma.masked_equal([[1, 2], [0, 3]], 0), ValueError, "row 1 has a non-finite"),
        ([[0, 0], [1]], ValueError, "two columns"),
        ({"x": 1}, TypeError, "got dict"),
        (np.zeros((1, 2), complex), TypeError, "complex"),
        (pa.array([1.5]), ValueError, "Arrow column of type 'g'"),
    ],
)
def test_bad_input(data, error, message):
    with pytest.raises(error, match=message):
        tacheo.Geometries(data)


def test_the_first_bad_row_is_named():
    rows = [shapely.Point(0, 0).wkb] * 200_000
    rows[150_001:] = [b""] * 49_999
    with pytest.raises(ValueError, match="b: row 150001 "):
        tacheo.intersects(shapely.box(0, 0, 1, 1), rows)


def test_geometries_copies_native_geoarrow():
    xy = np.array([[0.0, 0], [3, 4]])
    field = pa.field("g", pa.list_(pa.float64(), 2), metadata={"ARROW:extension:name": "geoarrow.point"})
    column = pa.FixedSizeListArray.from_arrays(pa.array(xy.ravel()), 2)
    kept = tacheo.Geometries(pa.table([column], schema=pa.schema([field])))
    xy[1] = 6, 8
    assert tacheo.distance(kept)[0, 1] == 5


def test_a_frame_of_nullable_numbers_is_points():
    frame = pd.DataFrame({"x": [0, 3], "y": [0.5, 4.5]}).convert_dtypes()
    assert tacheo.distance(frame)[0, 1] == 5


def test_wkb_in_a_fixed_width_array_is_refused_by_name():
    with pytest.raises(TypeError, match="dtype=object"):
        tacheo.distance(np.array([shapely.Point(1, 2).wkb]))


@pytest.mark.parametrize("how", ["left", "right"])
@pytest.mark.parametrize(("bad", "metric"), [((np.inf, 0), "planar"), ((0, 95), "sphere")])
def test_sjoin_nearest_names_the_frame_at_fault(how, bad, metric):
    crs = 4326 if metric == "sphere" else None
    left, right = (geopandas.GeoDataFrame(geometry=[shapely.Point(at)], crs=crs) for at in (bad, (0, 0)))
    with pytest.raises(ValueError, match=r"^left: row 0"):
        tacheo.sjoin_nearest(left, right, how=how, metric=metric)


@pytest.fixture
def repeated(random):
    """As after a merge: a few large objects fill many rows."""
    discs = shapely.buffer(shapely.points(random.uniform(0, 5, (12, 2))), 1)
    distinct = np.r_[discs, random_column(random, 12), [shapely.multipolygons(discs[:20:3]), None]]
    return random.choice(distinct, 700)


def test_repeated_objects_give_what_copies_do(random, repeated):
    copies = shapely.transform(repeated, np.copy)
    others = random_column(random, 700)
    points = random.uniform(0, 5, (5000, 2))
    for ask in (
        lambda rows: tacheo.relate(rows, others),
        lambda rows: tacheo.equals_exact(pickle.loads(pickle.dumps(tacheo.Geometries(rows))), copies),
        lambda rows: tacheo.join(others[:50], rows, "touches").pairs(),
        lambda rows: tacheo.join(rows, [shapely.Point(0, 0)], "dwithin", distance=1).pairs(),
        lambda rows: tacheo.count(points, rows),
        lambda rows: tacheo.nearest(points[:300] * 3, rows, k=3),
    ):
        np.testing.assert_array_equal(ask(repeated), ask(copies))


def test_a_repeated_object_is_stored_once():
    """Copies would pass the limit of vertices in a layer."""
    disc = shapely.Point(0, 0).buffer(1, quad_segs=25_000)
    rows = np.full(30_000, disc)
    assert tacheo.count([[0.7, 0.7], [0.8, 0.8]], rows).tolist() == [30_000, 0]
    assert tacheo.contains(rows, shapely.Point(0.7, 0.7)).all()


@pytest.mark.parametrize(
    ("bad", "error"), [(shapely.LineString([(0, 0), (np.inf, 1)]), ValueError), (3, TypeError)]
)
def test_the_first_bad_row_among_repeated_objects_is_named(repeated, bad, error):
    for rows in ([431], range(431, 700)):
        repeated[rows] = bad
        with pytest.raises(error, match="a: row 431 "):
            tacheo.intersects(repeated, shapely.Point(0, 0))


def test_one_object_in_many_rows_gives_one_answer(random):
    """GEOS 3.11 computes an envelope on first use, which worker threads must not trigger."""
    points = shapely.points(random.uniform(-2, 2, (3000, 2)))
    for _ in range(100):
        discs = np.full(3000, shapely.Point(0, 0).buffer(1, quad_segs=64))
        is_inside = tacheo.intersects(discs, points, threads=2)
        assert np.array_equal(is_inside, shapely.intersects_xy(discs[0], *shapely.get_coordinates(points).T))


def test_a_null_struct_row_is_missing():
    table = arrow_table(shapely.points([[0, 0], [1, 1]])).select(["geometry"])
    rows = pa.StructArray.from_arrays(
        table.column(0).chunks, fields=list(table.schema), mask=pa.array([True, False])
    )
    assert tacheo.intersects(rows, shapely.box(-9, -9, 9, 9)).tolist() == [False, True]
