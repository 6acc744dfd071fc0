import pickle

import geopandas
import numpy as np
import pyproj
import pytest
import shapely
import tacheo
from geopandas.testing import assert_geodataframe_equal
from shapes import loose_rows, random_column


def by_brute_force(distances, k, max_distance=np.inf):
    padded = np.pad(
        np.where(distances <= max_distance, distances, np.inf), [(0, 0), (0, k)], constant_values=np.inf
    )
    order = np.argsort(padded, axis=1, kind="stable")[:, :k]
    nearest = np.take_along_axis(padded, order, axis=1)
    return np.where(np.isinf(nearest), -1, order), nearest


def places(random, count):
    """All over the globe, with crowds at a pole and on the antimeridian, and duplicates."""
    anywhere = np.c_[random.uniform(-180, 180, count), np.degrees(np.arcsin(random.uniform(-1, 1, count)))]
    polar = np.c_[random.uniform(-180, 180, 40), 90 - random.integers(0, 9, 40) / 100]
    date_line = np.c_[
        random.choice([-179.99, -180, 179.99, 180, 180.01], 40), random.integers(-3, 3, 40) / 100
    ]
    return random.permutation(np.r_[anywhere, polar, date_line, anywhere[:20]])


@pytest.mark.parametrize("k", [1, 3, 8, 70, 700])
@pytest.mark.parametrize("scale", [1, 0.1, 1e200, 1e-200])
def test_points_equal_brute_force_with_ties(random, k, scale):
    x, y = random.integers(0, 25, (400, 2)) * scale, random.integers(5, 20, (600, 2)) * scale
    distances = tacheo.distance(x, y)
    np.testing.assert_array_equal(tacheo.nearest(x, y, k=k), by_brute_force(distances, k))
    np.testing.assert_array_equal(
        tacheo.nearest(x, y, k=k, max_distance=2 * scale), by_brute_force(distances, k, 2 * scale)
    )
    np.testing.assert_array_equal(
        tacheo.nearest(y, k=k), by_brute_force(tacheo.distance(y) + np.diag([np.inf] * 600), k)
    )


def test_a_million_duplicates():
    indices, distances = tacheo.nearest(np.ones((10**6, 2)), k=2)
    assert (indices[:3].tolist(), indices[-1].tolist(), distances.max()) == (
        [[1, 2], [0, 2], [0, 1]],
        [0, 1],
        0,
    )


def test_boxes_against_themselves_with_ties(random):
    corners = random.integers(0, 60, (500, 2))
    boxes = shapely.box(*corners.T, *(corners + 1).T)
    distances = shapely.distance(boxes[:, None], boxes) + np.diag([np.inf] * 500)
    for k in (1, 5):
        np.testing.assert_array_equal(tacheo.nearest(boxes, k=k), by_brute_force(distances, k))


@pytest.mark.parametrize(("k", "max_distance"), [(1, None), (5, None), (3, 0.4)])
@pytest.mark.parametrize("scale", [1, 2.0**-600, 2.0**600])
def test_points_among_long_slanting_rows(random, k, max_distance, scale):
    """Calls of a few rows search the tree, and must give the very same."""
    ends = random.integers(0, 300, (700, 3, 2)) * 1.0
    ends[::7] = ends[0]
    points = np.r_[random.integers(-20, 320, (900, 2)), ends[:100, 0]] * 1.0
    slivers = np.c_[ends[600:, 0], ends[600:, 1], ends[600:, 1] + 1].reshape(-1, 3, 2)
    lines = [*shapely.linestrings(ends[:500, :2]), *shapely.linestrings(ends[500:600])]
    plain = np.array([None, *lines, *shapely.polygons(slivers)])
    targets = np.array([None, *shapely.transform(plain[1:], lambda xy: xy * scale)])
    request = {"k": k, "max_distance": max_distance and max_distance * scale}
    indices, distances = tacheo.nearest(points * scale, targets, **request)
    in_parts = [tacheo.nearest(part * scale, targets, **request) for part in np.split(points, 10)]
    assert np.array_equal(indices, np.concatenate([part[0] for part in in_parts]))
    assert np.array_equal(distances, np.concatenate([part[1] for part in in_parts]))
    by_geos = np.nan_to_num(shapely.distance(shapely.points(points)[:, None], plain), nan=np.inf)
    assert np.allclose(distances / scale, by_brute_force(by_geos, k, max_distance or np.inf)[1], 0, 1e-9)


@pytest.mark.parametrize(("k", "max_distance"), [(1, None), (4, None), (3, 2), (40, None)])
def test_among_scattered_and_winding_rows(random, k, max_distance):
    targets = loose_rows(random, 150)
    targets[7::6] = None  # GEOS reads the invalid ones otherwise
    corners = random.integers(-20, 220, (400, 2))
    queries = np.r_[shapely.points(corners[:300]), shapely.box(*corners[300:].T, *(corners[300:] + 3).T)]
    queries[-5:] = loose_rows(random, 7)[2:]
    indices, distances = tacheo.nearest(queries, targets, k=k, max_distance=max_distance)
    measured = tacheo.events()[-1].candidates
    by_geos = np.nan_to_num(shapely.distance(queries[:, None], targets), nan=np.inf)
    np.testing.assert_allclose(distances, by_brute_force(by_geos, k, max_distance or np.inf)[1], 0, 1e-9)
    # Calls of a few rows search whole rows' boxes.
    in_parts = [
        tacheo.nearest(part, targets, k=k, max_distance=max_distance) for part in np.split(queries, 4)
    ]
    np.testing.assert_array_equal(indices, np.concatenate([part[0] for part in in_parts]))
    assert k > 4 or measured < len(queries) * 20


def test_nested_rings_against_themselves(random):
    radii = random.permutation(np.cumsum(random.integers(1, 4, 80)))
    rings = shapely.segmentize(shapely.boundary(shapely.box(-radii, -radii, radii, radii)), radii / 8)
    gaps = np.abs(radii[:, None] - radii) + np.diag([np.inf] * 80)
    for k in (1, 3):
        np.testing.assert_array_equal(tacheo.nearest(rings, k=k), by_brute_force(gaps, k))


def test_a_search_among_long_slanting_rows_can_be_stopped(random):
    def stop(done, total):
        raise InterruptedError(done / total)

    lines = [shapely.LineString(np.linspace((0, 0), (1, 1), 500))] * 4000
    with pytest.raises(InterruptedError) as stopped:
        tacheo.nearest(random.random((300_000, 2)), lines, progress=stop, threads=1)
    assert stopped.value.args == (0,)


def test_ties_among_long_slanting_rows():
    starts = np.c_[np.arange(0, 2000, 2), np.zeros(1000)]
    lines = geopandas.GeoDataFrame(geometry=shapely.linestrings(np.stack([starts, starts + 2048], axis=1)))
    points = geopandas.GeoDataFrame(geometry=shapely.points(np.add(starts[:-1], (1025, 1024))))
    assert tacheo.sjoin_nearest(points, lines).index_right.tolist() == [
        line for point in range(999) for line in (point, point + 1)
    ]


def test_every_geometry_type(random):
    def spread(column):
        return np.array([None, *(shapely.affinity.translate(g, *random.uniform(0, 60, 2)) for g in column)])

    x, y = spread(random_column(random, 150)), spread(random_column(random, 200))
    expected = by_brute_force(np.nan_to_num(shapely.distance(x[:, None], y), nan=np.inf), 4)
    indices, distances = tacheo.nearest(x, y, k=4)
    np.testing.assert_array_equal(indices, expected[0])
    np.testing.assert_allclose(distances, expected[1], atol=1e-12)
    assert tacheo.nearest(x, [], k=2)[0].tolist() == [[-1, -1]] * len(x)


@pytest.mark.parametrize(
    ("metric", "crs", "geod"),
    [
        ("ellipsoid", None, {"ellps": "WGS84"}),
        ("ellipsoid", 4267, {"ellps": "clrk66"}),
        ("sphere", 4326, {"a": 6371010, "f": 0}),
    ],
)
def test_lonlat(random, metric, crs, geod):
    x, y = places(random, 150), places(random, 300)
    y = np.r_[y, np.c_[x[:9, 0] + 180, -x[:9, 1]]]
    expected = pyproj.Geod(**geod).inv(*np.repeat(x, len(y), 0).T, *np.tile(y, (len(x), 1)).T)[2]
    if crs:
        x, y = (geopandas.GeoSeries(shapely.points(side), crs=crs) for side in (x, y))
    distances = tacheo.distance(x, y, metric=metric)
    np.testing.assert_allclose(distances.ravel(), expected, rtol=0, atol=1e-6)
    for k in (1, 5, 409):
        np.testing.assert_array_equal(tacheo.nearest(x, y, k=k, metric=metric), by_brute_force(distances, k))
    for dist in (0, 1500, 3e7, distances.max(), *distances[0, :15]):
        assert np.array_equal(
            tacheo.within_distance(x, y, dist=dist, metric=metric).to_scipy().toarray(), distances <= dist
        )


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        ([[0, 0], [51.5, -120]], {"metric": "sphere"}, "x: row 1 has the latitude -120.*swapped"),
        ([shapely.box(0, 0, 1, 1)], {"metric": "ellipsoid"}, "row 0 is a Polygon"),
        (geopandas.GeoSeries.from_xy([0], [0], crs=3857), {"metric": "ellipsoid"}, "takes degrees"),
        (geopandas.GeoSeries.from_xy([0], [0], crs=4326), {}, "geographic"),
        ([[0, 0]], {"metric": "taxi"}, "metric must be one of"),
        ([[0, 0]], {"k": 0}, "k must"),
        ([[0, 0]], {"k": 10**12}, "bytes"),
        ([[0, 0]], {"max_distance": -1}, "max_distance"),
    ],
)
def test_bad_requests(x, arguments, message):
    with pytest.raises(ValueError, match=message):
        tacheo.nearest(x, **arguments)


@pytest.mark.parametrize("how", ["inner", "left", "right"])
@pytest.mark.parametrize("arguments", [{}, {"max_distance": 1}, {"exclusive": True}])
@pytest.mark.parametrize("as_boxes", [False, True])
def test_sjoin_nearest_gives_geopandas_frames(random, how, arguments, as_boxes):
    left, right = (
        geopandas.GeoDataFrame(
            {name: range(61)}, geometry=[None, *shapely.points(random.integers(0, 14, (60, 2)))]
        )
        for name in "ab"
    )
    if as_boxes:
        right.geometry = right.buffer(1, cap_style="square")

    def joined(by):
        return by(left, right, how, distance_col="d", **arguments).sort_values(["a", "b"])

    expected = joined(geopandas.sjoin_nearest)
    assert_geodataframe_equal(joined(tacheo.sjoin_nearest), expected)
    with tacheo.accelerate():
        accelerated = joined(geopandas.sjoin_nearest)
    assert_geodataframe_equal(accelerated, expected)
    assert [(event.operation, event.fallback) for event in tacheo.events()] == [("nearest", False)] * 2


def test_sjoin_nearest_keeps_all_that_tie_with_the_kth():
    left = geopandas.GeoDataFrame(geometry=shapely.points([[0, 0], [9, 0]]))
    right = geopandas.GeoDataFrame(geometry=shapely.points([[2, 0], [0, 2], [1, 0], [5, 5]]))
    assert tacheo.sjoin_nearest(left, right, k=2)["index_right"].tolist() == [2, 0, 1, 3, 0]


def test_geometries_pickle(random):
    column = np.append(random_column(random, 200), None)
    copy = pickle.loads(pickle.dumps(tacheo.Geometries(geopandas.GeoSeries(column, crs=3857))))
    assert tacheo.equals_exact(copy, column).tolist() == [True] * 200 + [False]
    assert copy.crs == "EPSG:3857"
    with pytest.raises(ValueError, match="row 0 has Z"):
        tacheo.distance(pickle.loads(pickle.dumps(tacheo.Geometries([shapely.Point(1, 2, 3)]))))


def test_a_pickle_of_format_09f4129_loads():
    stored = (
        b"\x80\x04\x95\x9f\x00\x00\x00\x00\x00\x00\x00\x8c\x12tacheo._geometries\x94\x8c\nGeometries\x94\x93\x94)"
        b"\x81\x94}\x94(\x8c\x05_rows\x94\x8c\x0ctacheo._core\x94h\x01\x93\x94)\x81\x94C*"
        + shapely.Point(1, 2).wkb
        + shapely.Point(4, 6).wkb
        + b"\x94C\x18"
        + np.array([0, 21, 42], "<i8").tobytes()
        + b"\x94N\x87\x94b\x8c\x04_crs\x94Nub."
    )
    assert tacheo.distance(pickle.loads(stored)).tolist() == [[0, 5], [5, 0]]
