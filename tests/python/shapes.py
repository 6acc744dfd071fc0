"""Seeded random geometries on a small lattice, where most pairs touch in some awkward way."""

import numpy as np
import shapely

KINDS = ("point", "line", "ring", "polygon", "holed", "multipoint", "multiline", "multipolygon", "collection")


def random_geometry(random, kind=None, size=5):
    kind = kind or random.choice(KINDS)

    def vertices(count):
        return random.integers(0, size, (count, 2)).astype(float)

    def several(*kinds):
        return [random_geometry(random, random.choice(kinds), size) for _ in range(random.integers(1, 4))]

    makers = {
        "point": lambda: shapely.Point(vertices(1)),
        "line": lambda: shapely.LineString(vertices(random.integers(2, 5))),
        "ring": lambda: shapely.LinearRing(vertices(3)),
        "polygon": lambda: shapely.Polygon(vertices(random.integers(3, 6))),
        "box": lambda: shapely.box(*vertices(2).ravel()),
        "holed": lambda: shapely.Polygon(shapely.box(0, 0, size - 1, size - 1).exterior, [vertices(3)]),
        "empty": lambda: shapely.from_wkt(random.choice(["POINT", "POLYGON", "MULTILINESTRING"]) + " EMPTY"),
        "multipoint": lambda: shapely.MultiPoint(several("point")),
        "multiline": lambda: shapely.MultiLineString(several("line")),
        "multipolygon": lambda: shapely.MultiPolygon(several("polygon")),
        "nested": lambda: shapely.GeometryCollection(several("box", "multiline")),
        "collection": lambda: shapely.GeometryCollection(
            several("point", "line", "polygon", "box", "box", "empty", "nested")
        ),
    }
    while not (geometry := makers[kind]()).is_valid:
        pass
    return geometry


def random_column(random, count):
    return np.array([random_geometry(random) for _ in range(count)])


def nearly_degenerate(column):
    """Shears the lattice by factors that round, so that collinear points end up a last bit apart."""
    return shapely.transform(
        column, lambda xy: np.c_[0.1 * xy[:, 0] + 0.7 * xy[:, 1] + 0.3, 0.3 * xy[:, 1] - 0.1 * xy[:, 0]]
    )


def rings_rotated(geometry):
    if geometry.geom_type == "Polygon" and not geometry.is_empty:
        shell, *holes = (
            np.roll(ring.coords[:-1], 1, axis=0) for ring in (geometry.exterior, *geometry.interiors)
        )
        return shapely.Polygon(shell, holes)
    if geometry.geom_type in ("MultiPolygon", "GeometryCollection") and not geometry.is_empty:
        return type(geometry)([rings_rotated(member) for member in geometry.geoms][::-1])
    return geometry


def loose_rows(random, count, side=200):
    """Rows that fill little of their boxes, on a lattice so that many only touch or tie."""

    def squares():
        corners = random.integers(0, side, (20, 2))
        return shapely.box(*corners.T, *(corners + 2).T)

    def frame():
        corner = random.integers(0, side // 3, 2)
        return shapely.box(*corner, *(corner + side * 2 // 3)).exterior.segmentize(side / 12)

    makers = [
        lambda: shapely.multipoints(random.integers(0, side, (20, 2))),
        lambda: shapely.multipolygons(squares()),
        lambda: shapely.multilinestrings(shapely.boundary(squares())),
        lambda: shapely.LineString(frame()),
        lambda: shapely.geometrycollections([*squares(), shapely.Point(), frame()]),
        # Invalid: by the even-odd rule, holes outside the shell are area.
        lambda: shapely.Polygon(squares()[0].exterior, shapely.get_exterior_ring(squares())),
    ]
    return np.array([None, shapely.MultiPoint(), *(makers[row % 6]() for row in range(count - 2))])
