"""The joins' shortcuts, each against the row-wise calls, which take none."""

import numpy as np
import pytest
import shapely
import tacheo
from shapes import loose_rows, random_column

PREDICATES = ["intersects", "within", "contains", "touches", "crosses", "covers"]


def assert_joins_as_rows_do(left, right, predicate, distance=None):
    i, j = np.indices((len(left), len(right))).reshape(2, -1)
    arguments = [] if distance is None else [np.broadcast_to(distance, len(left))[i]]
    holds = getattr(tacheo, predicate)(left[i], right[j], *arguments)
    np.testing.assert_array_equal(
        tacheo.join(left, right, predicate, distance=distance).pairs(), [i[holds], j[holds]]
    )


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (0.1, 1e9), (2.0**1000, 0), (2.0**-1060, 0)])
def test_long_slanting_rows_among_many_small_ones(random, scale, shift):
    starts = random.integers(0, 8, (40, 2))
    ends = starts + 40
    starts[::2, 0], ends[::2, 0] = ends[::2, 0].copy(), starts[::2, 0].copy()
    slanting = shapely.linestrings(np.stack([starts, ends], axis=1))
    slanting[:9] = shapely.polygons(np.stack([starts, ends, np.add(ends, (0, 1))], axis=1)[:9])
    slanting[9] = None
    corners = random.integers(0, 48, (300, 2))
    small = np.r_[shapely.points(corners[:200]), shapely.box(*corners[200:].T, *(corners[200:] + 1).T)]
    slanting, small = (shapely.transform(rows, lambda xy: xy * scale + shift) for rows in (slanting, small))
    for left, right in ((slanting, small), (small, slanting)):
        for predicate in PREDICATES:
            assert_joins_as_rows_do(left, right, predicate)
        assert_joins_as_rows_do(left, right, "dwithin", np.sqrt(2) * scale)
        assert_joins_as_rows_do(left, right, "dwithin", random.integers(0, 3, len(left)) * float(scale))
    if scale == 1:
        assert (
            len(tacheo.join(small, slanting, None).indices) == shapely.STRtree(slanting).query(small).shape[1]
        )


@pytest.mark.parametrize("others", ["small", "loose", "same"])
def test_scattered_and_winding_rows(random, others):
    loose = loose_rows(random, 100)
    corners = random.integers(0, 200, (800, 2))
    small = np.r_[shapely.points(corners[:500]), shapely.box(*corners[500:].T, *(corners[500:] + 1).T)]
    loose[2] = shapely.multipoints(np.full((1500, 2), 100))  # too dense to search by pieces
    other = {"small": small, "loose": loose_rows(random, 90), "same": loose}[others]
    for left, right in ((loose, other), (other, loose)):
        for predicate in PREDICATES:
            assert_joins_as_rows_do(left, right, predicate)
        assert_joins_as_rows_do(left, right, "dwithin", np.sqrt(2))
        assert_joins_as_rows_do(left, right, "dwithin", random.integers(0, 3, len(left)))
    tacheo.join(loose, other)
    exact_tests = tacheo.events()[-1].candidates
    assert exact_tests < shapely.STRtree(other).query(loose).shape[1] * 0.7


@pytest.mark.parametrize("crowd", [0, 2000])
def test_many_small_rows_in_polygons(random, crowd):
    """A crowd gives its cell a grid of its own."""
    invalid = [
        [(0, 0), (2, 2), (1, 1)],
        [(0, 0), (2, 0), (0, 2)] * 2,
        [(0, 1), (2, 0), (1, 1), (2, 0)],
        [(1, 1)] * 4,
        [(0, 3), (0, 0), (3, 0), (0, 1)],
    ]
    kinds = np.r_[random_column(random, 60), [*map(shapely.Polygon, invalid)] * 3, shapely.Point()]
    corners = random.integers(-5, 205, (2600, 2))
    corners[:crowd] = random.integers(38, 46, (crowd, 2))
    small = [shapely.transform(random.choice(kinds), lambda xy, by=by: xy / 4 + by) for by in corners]
    small = np.array([*small, None, shapely.box(30, 30, 170, 170)])
    frames = [shapely.box(at, at, 200 - at, 200 - at) for at in range(0, 100, 10)]
    polygons = np.r_[
        shapely.difference(frames[:-1], frames[1:]),
        shapely.polygons(random.integers(0, 200, (2, 5, 2))),
        [shapely.multipolygons([frames[8], shapely.box(90, 90, 150, 130)]), frames[9].exterior, None],
    ]
    for left, right in ((small, polygons), (polygons, small)):
        for predicate in [*PREDICATES, "overlaps", "covered_by", "contains_properly", "equals"]:
            assert_joins_as_rows_do(left, right, predicate)
        assert_joins_as_rows_do(left, right, "dwithin", 1)
        assert_joins_as_rows_do(left, right, "dwithin", random.integers(0, 3, len(left)))
    assert_joins_as_rows_do(shapely.points(corners), polygons, "dwithin", np.sqrt(2))
    tacheo.join(small, polygons[:9])
    assert tacheo.events()[-1].candidates < shapely.STRtree(polygons[:9]).query(small).shape[1] * 0.7


@pytest.mark.parametrize("size", [0, 0.001])
def test_a_layer_searched_again_and_again(random, size):
    """After a few passes it gets a tree, which serves the small windows."""
    corners = random.random((20_000, 2))
    rows = shapely.box(*corners.T, *(corners + size).T) if size else shapely.points(corners)
    converted, tree = tacheo.Geometries(rows), shapely.STRtree(rows)
    for radius in [0.02, 0.4] * 6:
        discs = shapely.buffer(shapely.points(random.random((3, 2))), radius)
        expected = tree.query(discs, "contains")
        np.testing.assert_array_equal(
            tacheo.join(discs, converted, "contains").pairs(), expected[:, np.lexsort(expected[::-1])]
        )


def test_points_in_thin_bands(random):
    circles = shapely.buffer(shapely.Point(0, 0), np.arange(1, 61), quad_segs=16)
    bands = shapely.difference(circles[1:], circles[:-1])
    points = shapely.points(np.r_[random.uniform(-60, 60, (3000, 2)), shapely.get_coordinates(circles[7])])
    for predicate in ("within", "touches"):
        assert_joins_as_rows_do(points, bands, predicate)


@pytest.fixture
def discs(random):
    rows = shapely.buffer(shapely.points(random.uniform(0, 100, (900, 2))), 1, quad_segs=16)
    rows[5::50] = shapely.multipolygons(np.c_[rows[6::50], rows[7::50]])
    rows[3] = None
    return rows


def test_a_few_rows_against_a_large_layer(random, discs):
    few = np.r_[shapely.points(random.uniform(0, 100, (20, 2))), discs[[3, 55, 800]]]
    for left, right in ((few, discs), (discs, few)):
        assert_joins_as_rows_do(left, right, "intersects")
        assert_joins_as_rows_do(left, right, "dwithin", random.uniform(0, 4, len(left)))


def test_a_bad_row_far_from_the_other_side_is_still_an_error(discs):
    rows = shapely.to_wkb(discs, byte_order=1)
    far = [shapely.Point(-50, -50)]
    whole = rows[700]
    rows[700] = whole[:-24] + np.float64(np.nan).tobytes() + whole[-16:]
    with pytest.raises(ValueError, match="right: row 700 has a non-finite"):
        tacheo.join(far, rows)
    rows[700] = whole[:-8] + np.float64(7).tobytes()
    with pytest.raises(ValueError, match="left: row 700 has a ring that does not end"):
        tacheo.count(rows, far)


def test_counts_among_heavy_duplicates(random):
    spots = np.array([(0, 0), (0, 1), (1, 0), (1, 1), (5, 0.5), (9, 9)])
    sizes = [300_000, 7, 1000, 1, 300_000, 9]
    which = random.permutation(np.repeat(range(6), sizes))
    expected = (tacheo.distance(spots) <= 1) @ sizes
    np.testing.assert_array_equal(
        tacheo.count(spots[which], spots[which], "dwithin", distance=1), expected[which]
    )


@pytest.mark.parametrize("scale", [1, 2.0**-600, 2.0**600])
def test_long_segments_beside_a_finely_drawn_line(scale):
    steps = np.arange(2000)
    fine = shapely.LineString(np.c_[steps, steps + steps % 2 + (steps % 700 == 699) * 2])
    lifts = np.arange(-3, 8)
    long = shapely.linestrings([[(-4000, lift - 4000), (4000, lift + 4000)] for lift in lifts])
    scaled = [shapely.transform(rows, lambda xy: xy * scale) for rows in (long, fine)]
    assert list(tacheo.relate(*scaled)) == list(shapely.relate(long, fine))
    np.testing.assert_array_equal(tacheo.dwithin(*scaled, 1.5 * scale), (lifts >= -2) & (lifts <= 5))
    np.testing.assert_allclose(tacheo.nearest(*scaled)[1][:, 0] / scale, shapely.distance(long, fine), 1e-12)
