"""DE-9IM by brute force in rational arithmetic: cut everything at every crossing, and sample each piece."""

from fractions import Fraction
from itertools import combinations, pairwise

import shapely

INTERIOR, BOUNDARY, EXTERIOR = range(3)
# Far smaller than any gap between pieces made from doubles of ordinary size.
TINY = Fraction(1, 2**400)

PATTERNS = {
    "intersects": ("T********", "*T*******", "***T*****", "****T****"),
    "disjoint": ("FF*FF****",),
    "within": ("T*F**F***",),
    "contains": ("T*****FF*",),
    "contains_properly": ("T**FF*FF*",),
    "covers": ("T*****FF*", "*T****FF*", "***T**FF*", "****T*FF*"),
    "covered_by": ("T*F**F***", "*TF**F***", "**FT*F***", "**F*TF***"),
    "touches": ("FT*******", "F**T*****", "F***T****"),
    "equals": ("T*F**FFF*", "FFFFFFFF2"),
}
PREDICATES = (*PATTERNS, "crosses", "overlaps")


def fits(matrix, pattern):
    return all(
        want in ("*", got) or (want == "T" and got != "F") for got, want in zip(matrix, pattern, strict=True)
    )


def holds(predicate, matrix):
    first, second = (max("F012".index(matrix[i]) for i in cells) - 1 for cells in (range(3), range(0, 9, 3)))
    if predicate == "crosses":
        if first == second:
            return first == 1 and matrix[0] == "0"
        return fits(matrix, "T*T******" if first < second else "T*****T**")
    if predicate == "overlaps":
        return first == second and fits(matrix, "1*T***T**" if first == 1 else "T*T***T**")
    return any(fits(matrix, pattern) for pattern in PATTERNS[predicate])


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def on_segment(p, a, b):
    return min(a, b) <= p <= max(a, b) and cross(a, b, p) == 0


def on_path(p, path):
    return any(on_segment(p, a, b) for a, b in pairwise(path))


def exact(geometry):
    return [(Fraction(x), Fraction(y)) for x, y in shapely.get_coordinates(geometry)]


class Figure:
    def __init__(self, geometry):
        self.points, self.lines, self.polygons = [], [], []
        self.add(geometry)
        self.rings = [ring for polygon in self.polygons for ring in polygon]
        self.segments = [
            pair for path in self.lines + self.rings for pair in pairwise(path) if pair[0] != pair[1]
        ]
        self.vertices = self.points + [vertex for path in self.lines + self.rings for vertex in path]

    def add(self, geometry):
        if geometry.is_empty:
            return
        if hasattr(geometry, "geoms"):
            for member in geometry.geoms:
                self.add(member)
        elif geometry.geom_type == "Polygon":
            self.polygons.append([exact(ring) for ring in (geometry.exterior, *geometry.interiors)])
        elif geometry.geom_type == "Point":
            self.points += exact(geometry)
        else:
            self.lines.append(exact(geometry))

    def covers_area_at(self, p):
        def crosses_above(a, b):
            return a[0] <= p[0] < b[0] and cross(a, b, p) < 0

        return any(
            sum(crosses_above(*sorted(pair)) for ring in rings for pair in pairwise(ring)) % 2
            for rings in self.polygons
        )

    def locate(self, p, faces_around):
        """`faces_around` says whether each face that touches p is covered."""
        if all(faces_around):
            return INTERIOR
        if any(on_path(p, ring) for ring in self.rings):
            return BOUNDARY
        if sum((line[0] == p) + (line[-1] == p) for line in self.lines) % 2:
            return BOUNDARY
        return INTERIOR if p in self.points or any(on_path(p, line) for line in self.lines) else EXTERIOR


def crossings(segments):
    for (a, b), (c, d) in combinations(segments, 2):
        from_a, from_b = cross(c, d, a), cross(c, d, b)
        if from_a * from_b < 0 and cross(a, b, c) * cross(a, b, d) < 0:
            t = from_a / (from_a - from_b)
            yield a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])


def relate(first, second):
    figures = Figure(first), Figure(second)
    segments = figures[0].segments + figures[1].segments
    nodes = {*figures[0].vertices, *figures[1].vertices, *crossings(segments)}
    edges = {edge for a, b in segments for edge in pairwise(sorted(p for p in nodes if on_segment(p, a, b)))}
    cells = [-1] * 8 + [2]

    def note(locations, dimension):
        cell = 3 * locations[0] + locations[1]
        cells[cell] = max(cells[cell], dimension)

    def covered(p):
        return [figure.covers_area_at(p) for figure in figures]

    def note_piece(p, faces, dimension):
        note([figure.locate(p, [face[i] for face in faces]) for i, figure in enumerate(figures)], dimension)

    around = {node: [] for node in nodes}
    for a, b in edges:
        middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        faces = [
            covered((middle[0] + step * (a[1] - b[1]), middle[1] + step * (b[0] - a[0])))
            for step in (TINY, -TINY)
        ]
        for face in faces:
            note([INTERIOR if inside else EXTERIOR for inside in face], 2)
        note_piece(middle, faces, 1)
        around[a] += faces
        around[b] += faces
    for node, faces in around.items():
        note_piece(node, faces or [covered(node)], 0)
    return "".join("F012"[dimension + 1] for dimension in cells)
