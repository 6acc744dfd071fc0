import geopandas
import numpy as np
import pytest
import shapely
import tacheo
from scipy.spatial import cKDTree
from shapely import from_wkt


def series(crs):
    return geopandas.GeoSeries.from_xy([0, 3], [0, 4], crs=crs)


def test_distance_is_geos_bit_for_bit(random):
    x, y = random.normal(5e6, 1e3, (90, 2)), random.normal(5e6, 1e3, (70, 2))
    assert np.array_equal(
        tacheo.distance(x, y), shapely.distance(shapely.points(x)[:, None], shapely.points(y))
    )
    assert np.array_equal(tacheo.distance(x), tacheo.distance(x, x.copy()))


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_extreme_triangles(scale):
    assert tacheo.distance([[0, 0], [3 * scale, 4 * scale]])[0].tolist() == [
        0,
        pytest.approx(5 * scale, rel=1e-15, abs=0),
    ]


def test_radius_includes_its_boundary(random):
    x, y = random.random((2, 300, 2))
    distances = tacheo.distance(x, y)
    for dist in (*distances[0, :20], 0):
        assert np.array_equal(tacheo.within_distance(x, y, dist=dist).to_scipy().toarray(), distances <= dist)


def test_radius_on_real_clusters(layer):
    points = layer("house")
    expected = shapely.STRtree(points).query(points, "dwithin", distance=60)
    assert np.array_equal(
        tacheo.within_distance(points, dist=60).pairs(), expected[:, np.lexsort(expected[::-1])]
    )


@pytest.mark.parametrize("scale", [1, 2.0**-700, 2.0**700])
@pytest.mark.parametrize("dist", [0, 25, 1000])
def test_counts_in_a_radius_that_holds_thousands(random, scale, dist):
    """Whole numbers put many pairs exactly on the boundary."""
    x, y = random.integers(0, 100, (2, 13_000, 2))
    x[::3] = y[::2] = 50
    expected = cKDTree(y).query_ball_point(x, dist, return_length=True)
    left = np.append(shapely.points(x * scale), [None, shapely.Point()])
    assert tacheo.count(left, y * scale, "dwithin", distance=dist * scale).tolist() == [*expected, 0, 0]


def test_matches():
    matches = tacheo.within_distance([[0, 0], [9, 9], [1, 0]], [[1, 0], [0, 0]], dist=1)
    assert (len(matches), matches.shape) == (3, (3, 2))
    assert (matches.offsets.dtype, matches.indices.dtype, matches.pairs().dtype) == (
        np.int64,
        np.int32,
        np.int64,
    )
    assert [row.tolist() for row in matches] == [[0, 1], [], [0, 1]]
    assert matches[-1].tolist() == [0, 1]
    assert matches.counts().tolist() == [2, 0, 2]
    assert matches.pairs().tolist() == [[0, 0, 2, 2], [0, 1, 0, 1]]
    with pytest.raises(IndexError):
        matches[3]


def test_empty_collections_keep_their_shapes():
    none, two = np.empty((0, 2)), np.zeros((2, 2))
    assert tacheo.distance(none, two).shape == (0, 2)
    assert tacheo.distance(two, none).shape == (2, 0)
    assert tacheo.within_distance(two, none, dist=1).counts().tolist() == [0, 0]
    assert tacheo.within_distance(none, dist=1).pairs().shape == (2, 0)
    assert tacheo.join([], [shapely.box(0, 0, 1, 1)]).to_scipy().shape == (0, 1)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (from_wkt(["POINT (0 0)", "LINESTRING (0 0, 1 1)"]), None, "x: row 1 is a LineString"),
        ([[0, 0]], from_wkt(["POINT (0 0)", "POINT EMPTY"]), "y: row 1 is an empty point"),
        ([None], None, "x: row 0 is missing"),
        (from_wkt(["POINT (0 0)", "POINT Z (0 0 1)"]), None, "x: row 1 has Z or M"),
        (from_wkt(["POINT M (0 0 1)"]), None, "x: row 0 has Z or M"),
        (shapely.to_wkb(from_wkt(["POINT Z (0 0 1)"])), None, "x: row 0 has Z or M"),
        ([[0, 0], [np.nan, 0]], None, "x: row 1 has a non-finite"),
        (np.zeros((2, 3)), None, "exactly two columns"),
        ([[0, 0]], series(3857), "y has the CRS .* but x has none"),
        (series(3857), series(27700), "different CRSs.*3857.*27700"),
        (series(4978), None, "geocentric"),
        (series(4326), None, 'metric="ellipsoid"'),
    ],
)
def test_bad_points(x, y, message):
    with pytest.raises(ValueError, match=message):
        tacheo.distance(x, y)
    with pytest.raises(ValueError, match=message):
        tacheo.within_distance(x, y, dist=1)


def test_one_crs_spelled_two_ways():
    assert tacheo.distance(series(27700), series(series(27700).crs.to_wkt()))[0, 1] == 5


@pytest.mark.parametrize("dist", [-1, np.nan, np.inf, [1, 2], "1", None, True])
def test_bad_radius(dist):
    with pytest.raises((ValueError, TypeError), match="dist must"):
        tacheo.within_distance([[0, 0]], dist=dist)


def test_oversized_results_are_refused():
    with pytest.raises(ValueError, match=r"needs 8000000000000 bytes.*max_output_bytes"):
        tacheo.distance(np.zeros((10**6, 2)))
    with pytest.raises(ValueError, match=r"needs at least.*max_output_bytes"):
        tacheo.within_distance(np.zeros((10**6, 2)), dist=0)
