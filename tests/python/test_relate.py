import json
from fractions import Fraction

import numpy as np
import oracle
import pytest
import shapely
import tacheo
from shapely import from_wkt
from shapes import nearly_degenerate, random_column, random_geometry, rings_rotated


@pytest.mark.parametrize("name", ["suite", "exact", "reports"])
def test_recorded_cases(data, name):
    for line in (data / "relate" / f"{name}.jsonl").read_text().splitlines():
        case = json.loads(line)
        a, b = (from_wkt(case[side]) if name == "reports" else case[side] for side in "ab")
        if "matrix" in case:
            assert tacheo.relate(a, b)[0] == case["matrix"], line
        for predicate, expected in case["expected"].items():
            if predicate == "relate":
                assert tacheo.relate_pattern(a, b, expected[0])[0] == expected[1], line
            elif predicate == "dwithin":
                assert [[d, tacheo.dwithin(a, b, d)[0]] for d, _ in expected] == expected, line
            else:
                assert getattr(tacheo, predicate)(a, b)[0] == expected, (predicate, line)


@pytest.mark.parametrize("sheared", [False, True])
def test_equals_rational_arithmetic(random, sheared):
    a, b = random_column(random, 350), random_column(random, 350)
    a = np.append(a, [random_geometry(random, "collection") for _ in range(100)])
    b = np.append(b, random_column(random, 100))
    if sheared:
        a, b = nearly_degenerate(a), nearly_degenerate(b)
        valid = shapely.is_valid(a) & shapely.is_valid(b)
        a, b = a[valid], b[valid]
    expected = [oracle.relate(*pair) for pair in zip(a, b, strict=True)]
    assert [
        (x.wkt, y.wkt)
        for x, y, got, want in zip(a, b, tacheo.relate(a, b), expected, strict=True)
        if got != want
    ] == []
    for predicate in oracle.PREDICATES:
        assert getattr(tacheo, predicate)(a, b).tolist() == [oracle.holds(predicate, m) for m in expected], (
            predicate
        )


def test_laws(random):
    column = random_column(random, 160)
    a, b = np.repeat(column, len(column)), np.tile(column, len(column))
    matrices = tacheo.relate(a, b)
    assert [m[0::3] + m[1::3] + m[2::3] for m in tacheo.relate(b, a)] == matrices.tolist()
    rotated = np.repeat([rings_rotated(geometry) for geometry in column], len(column))
    assert (tacheo.relate(rotated, shapely.reverse(b)) == matrices).all()
    for predicate in oracle.PREDICATES:
        answers = getattr(tacheo, predicate)(a, b)
        implied = {matrix: oracle.holds(predicate, matrix) for matrix in set(matrices)}
        assert answers.tolist() == [implied[matrix] for matrix in matrices], predicate
        if predicate != "disjoint":
            both_empty = shapely.is_empty(a) & shapely.is_empty(b)
            joined = tacheo.join(column, column.copy(), predicate).to_scipy().toarray()
            assert (joined.ravel() == answers & ~both_empty).all(), predicate
    for pattern in ("T*F**F***", "0********", "*1*****0*", "2*2***2*2", "ff*FF****"):
        assert tacheo.relate_pattern(a, b, pattern).tolist() == [
            oracle.fits(m, pattern.upper()) for m in matrices
        ]


@pytest.mark.parametrize("exponent", [-1074, -600, 600, 1020])
def test_scaling_by_a_power_of_two_changes_nothing(random, exponent):
    a, b = random_column(random, 300), random_column(random, 300)
    scaled = [shapely.transform(side, lambda xy: np.ldexp(xy, exponent)) for side in (a, b)]
    assert (tacheo.relate(*scaled) == tacheo.relate(a, b)).all()


def test_missing_and_empty():
    point, empty = from_wkt("POINT (1 1)"), from_wkt("POLYGON EMPTY")
    a, b = [None, point, empty, empty, None], [point, None, point, from_wkt("POINT EMPTY"), None]
    assert tacheo.relate(a, b).tolist() == [None, None, "FFFFFF0F2", "FFFFFFFF2", None]
    for predicate in oracle.PREDICATES:
        expected = {"disjoint": [0, 0, 1, 1, 0], "equals": [0, 0, 0, 1, 0]}.get(predicate, [0] * 5)
        assert getattr(tacheo, predicate)(a, b).tolist() == expected, predicate
    assert not tacheo.dwithin(a, b, np.inf).any()
    assert tacheo.intersects([], []).shape == tacheo.relate([], point).shape == (0,)


def test_invalid_polygons_follow_the_even_odd_rule():
    bow_tie = from_wkt("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))")
    stray_hole = from_wkt("POLYGON ((0 0, 2 0, 0 2, 0 0), (5 5, 8 5, 5 8, 5 5))")
    overlapping = shapely.MultiPolygon([shapely.box(0, 0, 3, 3), shapely.box(1, 1, 4, 4)])
    points = np.array([[1, 2], [2, 1], [2, 2], [6, 6], [3, 2]])
    assert [m[:3] for m in tacheo.relate(points, bow_tie)] == ["0FF", "FF0", "F0F", "FF0", "0FF"]
    assert tacheo.within(points, stray_hole).tolist() == [0, 0, 0, 1, 0]
    assert tacheo.within(points, overlapping).tolist() == [1, 1, 1, 0, 1]


def test_the_area_behind_a_spike_is_found(random):
    """Whichever vertex a ring starts at."""
    flag = [(0, 3), (0, 0), (3, 0), (0, 1)]
    assert tacheo.relate(shapely.Polygon(flag), shapely.box(-9, -9, 9, 9)).tolist() == ["2FF1FF212"]

    def spiky():
        ring = list(random.integers(0, 4, (random.integers(3, 5), 2)) + random.integers(0, 7, 2))
        for at in random.integers(0, 3, random.integers(1, 3)):
            ring[at:at] = [ring[at], random.integers(0, 10, 2)]
        return np.array(ring)

    for _ in range(150):
        ring = spiky()
        corner = random.integers(-1, 5, 2)
        other = shapely.box(*corner, *(corner + 6)) if random.random() < 0.6 else shapely.Polygon(spiky())
        turned = shapely.polygons([np.roll(ring, by, axis=0) for by in range(len(ring))])
        (matrix,) = set(tacheo.relate(turned, other))
        assert [cell == "2" for cell in matrix] == [cell == "2" for cell in oracle.relate(turned[0], other)]
        assert set(tacheo.touches(other, turned)) == {oracle.holds("touches", matrix)}


def test_equals_exact_agrees_with_shapely(random):
    a = random_column(random, 400)
    moved = shapely.transform(a, lambda xy: xy + 0.25 * (xy == 3))
    for b in (a, moved, shapely.reverse(a), np.roll(a, 1)):
        for tolerance in (0, 0.25, 9):
            assert (tacheo.equals_exact(a, b, tolerance) == shapely.equals_exact(a, b, tolerance)).all()
    flat, nested = from_wkt(["GEOMETRYCOLLECTION (POINT (1 1))", "GEOMETRYCOLLECTION (MULTIPOINT (1 1))"])
    assert tacheo.equals_exact(flat, [flat, nested]).tolist() == [True, False]


def test_dwithin_brackets_the_distance(random):
    a = random_column(random, 600)
    b = shapely.transform(random_column(random, 600), lambda xy: xy + np.array([3.3, 1.7]))
    present = ~(shapely.is_empty(a) | shapely.is_empty(b))
    a, b = a[present], b[present]
    apart = shapely.distance(a, b)
    assert tacheo.dwithin(a, b, apart + 1e-12).all()
    far = apart > 1e-9
    assert not tacheo.dwithin(a[far], b[far], apart[far] - 1e-12).any()


def test_dwithin_of_points_agrees_with_distance(random):
    x, y = random.random((2, 200, 2))
    apart = np.diag(tacheo.distance(x, y))
    assert tacheo.dwithin(x, y, apart).all()
    assert not tacheo.dwithin(x, y, np.nextafter(apart, 0)).any()


def test_points_near_a_slanting_edge(random):
    a, b = (Fraction(0.1), Fraction(0.3)), (Fraction(7.3), Fraction(2.9))
    t = random.random(5000)[:, None]
    points = (1 - t) * np.array(a, float) + t * np.array(b, float)
    expected = [oracle.cross(a, b, tuple(map(Fraction, p))) > 0 for p in points]
    triangle = shapely.Polygon([a, b, (0, 9)])
    assert tacheo.contains(triangle, points).tolist() == expected
    assert tacheo.contains([triangle] * len(points), points).tolist() == expected
    assert tacheo.disjoint([*shapely.points(points), None], triangle).tolist() == [
        *~tacheo.intersects(points, [triangle] * 5000),
        False,
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: tacheo.intersects([p] * 2, [p] * 3), "a has 2 rows and b has 3"),
        (lambda p: tacheo.relate_pattern(p, p, "T*F"), "nine characters"),
        (lambda p: tacheo.dwithin([p] * 2, p, [1, -1]), "distance: row 1 is negative"),
        (lambda p: tacheo.dwithin([p] * 3, p, [1, 2]), "each of the 3 rows"),
        (lambda p: tacheo.join([p], [p], "dwithin"), "needs a distance"),
        (lambda p: tacheo.join([p], [p], "within", distance=1), "only with the predicate dwithin"),
        (lambda p: tacheo.join([p], [p], "disjoint"), "row by row"),
        (lambda p: tacheo.count([p], [p], "inside"), "predicate must be one of"),
    ],
)
def test_bad_requests(call, message):
    with pytest.raises(ValueError, match=message):
        call(shapely.Point(0, 0))
