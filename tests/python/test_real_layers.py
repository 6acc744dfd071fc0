import numpy as np
import oracle
import pytest
import shapely
import tacheo

POLYGONS = ["ne_states", "ne_lakes", "nybb", "boston_tracts", "ny8_tracts", "london_boroughs", "nc"]
CONVERSE = {"within": "contains", "covered_by": "covers"}
CONVERSE |= {other: one for one, other in CONVERSE.items()}


def pair_set(pairs):
    return set(map(tuple, np.transpose(pairs).tolist()))


def valid(column):
    return column[shapely.is_valid(column)]


@pytest.mark.parametrize("name", POLYGONS)
def test_vertices_and_their_neighbouring_doubles(layer, name, random):
    polygons = valid(layer(name))
    vertices = random.permutation(shapely.get_coordinates(polygons))[:6000]
    nudged = [np.nextafter(vertices, vertices + step) for step in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    bounds = shapely.total_bounds(polygons)
    points = np.concatenate([vertices, *nudged, random.uniform(bounds[:2], bounds[2:], (10_000, 2))])
    tree = shapely.STRtree(shapely.points(points))
    for predicate in ("intersects", "contains"):
        expected = pair_set(tree.query(polygons, predicate))
        assert pair_set(tacheo.join(polygons, points, predicate).pairs()) == expected
        assert (
            pair_set(tacheo.join(points, polygons, CONVERSE.get(predicate, predicate)).pairs()[::-1])
            == expected
        )


@pytest.mark.parametrize(
    ("left", "right", "step"),
    [
        ("ne_states", "ne_states", 12),
        ("ne_rivers", "ne_states", 4),
        ("ne_rivers", "ne_lakes", 1),
        ("ne_rivers", "ne_rivers", 2),
        ("ne_lakes", "ne_states", 3),
        ("ne_states", "ne_places", 3),
        ("storms_xyz", "ne_states", 1),
        ("storms_xyz", "storms_xyz", 1),
        ("london_boroughs", "cycle_hire", 1),
        *((name, name, 1) for name in POLYGONS[2:]),
    ],
)
def test_joins_equal_shapely(layer, left, right, step):
    left, right = valid(layer(left))[::step], valid(layer(right))
    candidates = shapely.STRtree(right).query(left)
    assert pair_set(tacheo.join(left, right, None).pairs()) == pair_set(candidates)
    a, b = left[candidates[0]], right[candidates[1]]
    expected, ours = shapely.relate(a, b), tacheo.relate(a, b)
    for row in np.flatnonzero(expected != ours):
        expected[row] = oracle.relate(a[row], b[row])
    assert (ours == expected).all()
    for predicate in set(oracle.PREDICATES) - {"disjoint"}:
        matching = [oracle.holds(predicate, matrix) for matrix in expected]
        assert pair_set(tacheo.join(left, right, predicate).pairs()) == pair_set(candidates[:, matching]), (
            predicate
        )


def test_dwithin_equals_shapely(layer):
    rivers, lakes = layer("ne_rivers")[::4], valid(layer("ne_lakes"))
    expected = shapely.STRtree(lakes).query(rivers, "dwithin", distance=0.3)
    assert pair_set(tacheo.join(rivers, lakes, "dwithin", distance=0.3).pairs()) == pair_set(expected)


@pytest.mark.parametrize("name", ["ne_states", "ne_lakes", "ny8_tracts"])
def test_invalid_rows_get_one_answer_on_every_route(layer, name):
    column = layer(name)
    invalid = column[~shapely.is_valid(column)]
    assert len(invalid) > 0
    for others in (column, shapely.points(shapely.get_coordinates(invalid))):
        for predicate in set(oracle.PREDICATES) - {"disjoint", "contains_properly"}:
            by_rows = np.array([getattr(tacheo, predicate)(row, others) for row in invalid])
            assert (tacheo.join(invalid, others, predicate).to_scipy().toarray() == by_rows).all()
            backwards = tacheo.join(others, invalid, CONVERSE.get(predicate, predicate))
            assert (by_rows == backwards.to_scipy().toarray().T).all()


def test_published_counts(layer):
    assert tacheo.count(layer("nc"), layer("nc"), "touches").sum() == 490
    assert tacheo.count(layer("london_boroughs"), layer("cycle_hire")).sum() == 741
