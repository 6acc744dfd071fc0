"""Runs every suite, or one, or only its cases whose names hold some text."""

import argparse

from . import (
    from_command,
    from_cpp,
    from_python,
    from_r,
    growth,
    joins,
    nearest,
    proximity,
    rowwise,
    terrain,
    terrain_files,
    vector_files,
)
from .harness import HEADER, MissingDataError, run

SUITES = {
    "distance": proximity.dense,
    "radius": proximity.radius,
    "points": joins.points_in_polygons,
    "joins": joins.layers,
    "buildings": joins.buildings,
    "engines": joins.engines,
    "rowwise": rowwise.predicates,
    "sjoin": joins.frames,
    "nearest": nearest.points,
    "shapes": nearest.shapes,
    "lonlat": nearest.lonlat,
    "files": vector_files.joins,
    "r": from_r.headlines,
    "growth": growth.cases,
    "terrain": terrain.fits,
    "layers": terrain.other_layers,
    "rasters": terrain_files.file_to_file,
    "sweep-python": from_python.sweep,
    "sweep-cpp": from_cpp.sweep,
    "sweep-r": from_r.sweep,
    "sweep-command": from_command.sweep,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suite", nargs="?", choices=SUITES)
    parser.add_argument("text", nargs="?", default="")
    arguments = parser.parse_args()
    print(HEADER)
    results: list[bool] = []
    for name in [arguments.suite] if arguments.suite else SUITES:
        try:
            results.extend(run(case) for case in SUITES[name]() if arguments.text in case.name)
        except MissingDataError as missing:
            print(f"{name}: skipped, as {missing}")
    print(f"{sum(results)} of {len(results)} cases met their targets")


main()
