import os
import subprocess
import sys
from pathlib import Path

import geopandas
import numpy as np
import pytest
import shapely
import tacheo
from geopandas.testing import assert_geodataframe_equal

# It expects GEOS's tree order within a row.
EXEMPT = "not (test_sjoin_dwithin and geo_left3)"
PREDICATE_TESTS = (
    "contains or covers or covered_by or crosses or disjoint or intersects or overlaps or touches or within "
    "or test_predicates or test_equals or test_geom_equals or test_relate or TestSpatialJoin or TestNearest"
)


@pytest.fixture
def frames(random):
    corners = random.integers(0, 12, (40, 2))
    boxes = [*shapely.box(*corners.T, *(corners + 3).T)[:-1], None]
    left = geopandas.GeoDataFrame(
        {"kind": random.integers(0, 2, 60), "a": range(60)},
        geometry=shapely.points(random.integers(0, 20, (60, 2))),
    )
    right = geopandas.GeoDataFrame({"kind": random.integers(0, 2, 40), "b": range(40)}, geometry=boxes)
    return left.set_index(left.index.astype(str).rename("name")), right


def in_order(frame):
    return frame.sort_values(["a", "b"])


@pytest.mark.parametrize("how", ["inner", "left", "right"])
@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"predicate": "within"},
        {"predicate": "touches", "lsuffix": "l"},
        {"predicate": "dwithin", "distance": 2},
        {"on_attribute": "kind"},
    ],
)
def test_sjoin_gives_geopandas_frames(frames, how, arguments):
    expected = in_order(geopandas.sjoin(*frames, how, **arguments))
    assert_geodataframe_equal(in_order(tacheo.sjoin(*frames, how, **arguments)), expected)
    with tacheo.accelerate():
        accelerated = geopandas.sjoin(*frames, how, **arguments)
    assert_geodataframe_equal(in_order(accelerated), expected)
    assert [(event.operation, event.fallback) for event in tacheo.events()] == [("join", False)] * 2


def test_sjoin_refuses_different_crss(frames):
    with pytest.raises(ValueError, match="different CRSs"):
        tacheo.sjoin(frames[0].set_crs(3857), frames[1].set_crs(27700))


def test_a_missing_location_matches_nothing():
    sites = geopandas.GeoDataFrame(geometry=geopandas.points_from_xy([2, np.nan, 7], [3, np.nan, 1]))
    zones = geopandas.GeoDataFrame(geometry=[shapely.box(0, 0, 10, 10)])
    for join in (tacheo.sjoin, tacheo.sjoin_nearest):
        assert join(sites, zones, how="left")["index_right"].notna().tolist() == [True, False, True]


def test_a_reversed_line_is_equally_near(random):
    ends = np.array([[0.1, 0.2], [700.3, 900.7]])
    lines = geopandas.GeoDataFrame(geometry=shapely.linestrings([ends, ends[::-1]]))
    points = geopandas.GeoDataFrame(geometry=shapely.points(random.uniform(100, 600, (1000, 2))))
    assert len(tacheo.sjoin_nearest(points, lines)) == 2000


def test_leaving_restores_geopandas(frames):
    before = dict(vars(geopandas.array.GeometryArray)), geopandas.array.SpatialIndex
    left, right = frames
    with tacheo.accelerate():
        with tacheo.accelerate():
            pass
        inside = right.sindex.query(left.geometry, "intersects")
        left.relate(left)
    assert [event.operation for event in tacheo.events(clear=True)] == ["join", "relate"]
    assert (dict(vars(geopandas.array.GeometryArray)), geopandas.array.SpatialIndex) == before
    assert np.array_equal(right.sindex.query(left.geometry, "intersects", sort=True), inside)
    assert tacheo.events() == []


def test_edits_in_place_never_give_stale_answers():
    series = geopandas.GeoSeries(shapely.points([[0, 0], [5, 5]]))
    window = shapely.box(4, 4, 6, 6)
    with tacheo.accelerate():
        assert series.sindex.query(window, "intersects").tolist() == [1]
        series.array[:1][0] = shapely.Point(5, 5)
        assert series.sindex.query(window, "intersects").tolist() == [0, 1]
        np.asarray(series.array)[1] = None
        assert series.sindex.query(window, "intersects").tolist() == [0]
        assert series.within(window).tolist() == [True, False]


@pytest.mark.parametrize("predicate", ["intersects", "disjoint", "contains", "touches", "geom_equals"])
def test_rows_rejected_by_their_boxes_match_geopandas(random, predicate):
    discs = shapely.buffer(shapely.points(random.integers(0, 12, (200, 2))), 1, quad_segs=16)
    rows = geopandas.GeoSeries([None, shapely.Polygon(), *discs])
    others = [rows.translate(1, 1).iloc[::-1].reset_index(drop=True), rows, discs[0], shapely.Point(-9, -9)]
    expected = [getattr(rows, predicate)(other).tolist() for other in others]
    with tacheo.accelerate():
        assert [getattr(rows, predicate)(other).tolist() for other in others] == expected
    assert [event.fallback for event in tacheo.events()] == [False] * len(others)


def test_a_hole_beyond_its_shell_is_not_passed_over():
    stray = shapely.Polygon(shapely.Point(0, 0).buffer(1).exterior, [shapely.box(10, 10, 12, 12).exterior])
    rows = geopandas.GeoSeries([stray, shapely.MultiPolygon([stray]), shapely.GeometryCollection([stray])])
    with tacheo.accelerate():
        assert rows.intersects(shapely.Point(11, 11)).all()


def test_what_tacheo_cannot_answer_goes_to_shapely(monkeypatch):
    series = geopandas.GeoSeries(shapely.points([[0, 0], [np.inf, 5]]))
    window = shapely.box(-1, -1, 1, 1)
    with tacheo.accelerate():
        assert series.intersects(window).tolist() == [True, False]
        assert series[:1].intersection(window)[0] == series[0]
        assert [(e.operation, e.ran_on, e.fallback) for e in tacheo.events()] == [
            ("intersects", "shapely", True),
            ("intersection", "shapely", True),
        ]
        monkeypatch.setenv("TACHEO_STRICT", "1")
        with pytest.raises(RuntimeError, match="non-finite"):
            series.intersects(window)


@pytest.mark.parametrize("strict", [False, True])
def test_geopandas_own_tests(tmp_path, strict):
    package = Path(geopandas.__file__).parent
    files = [
        package / name
        for name in ("tests/test_geom_methods.py", "tests/test_array.py", "tools/tests/test_sjoin.py")
    ]
    (tmp_path / "accelerated.py").write_text("import tacheo\ntacheo.accelerate()\n")
    (tmp_path / "pytest.ini").write_text("[pytest]\n")
    selection = f"({PREDICATE_TESTS}) and {EXEMPT}" if strict else EXEMPT
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-c",
            "pytest.ini",
            "-p",
            "accelerated",
            "-p",
            "no:cacheprovider",
            "-k",
            selection,
            *files,
        ],
        cwd=tmp_path,
        env=os.environ | {"TACHEO_STRICT": str(int(strict))},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-6000:]
