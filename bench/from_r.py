"""The R package beside sf, dbscan and terra, from R object to finished result."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from .awkward import Input, Job, jobs
from .harness import COMMAND, Case, SelfTimed
from .inputs import MILLION, frame, label, uniform
from .proximity import radius_for
from .sweep import Files, case, words_for


def _cases(jobs_and_targets: Iterable[tuple[Job, float]]) -> Iterator[Case]:
    files = Files()
    with subprocess.Popen(
        ["Rscript", str(Path(__file__).with_suffix(".R"))],
        env=os.environ | {"R_LIBS": str(COMMAND.parents[1] / "r-lib")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as session:

        def run(job: Job, limit: float = 0) -> SelfTimed:
            assert session.stdout
            print(limit, *words_for(job, files), sep="\t", file=session.stdin, flush=True)
            seconds, answer = session.stdout.readline().split()
            return SelfTimed(float(seconds), None if answer == "NA" else float(answer))

        for job, target in jobs_and_targets:
            peer = {"slope": "terra", "radius": "dbscan", "nearest": "dbscan or sf"}.get(job.operation, "sf")
            yield case(job, partial(run, job), {peer: partial(run, job)}, target)


def _headline_jobs() -> Iterator[tuple[Job, float]]:
    counties = frame("nc").to_crs(32119)
    polygons = Input(lambda: counties.geometry.to_numpy())
    for operation, most, target in (
        ("distance", 3000, 10),
        ("radius", MILLION, 15),
        ("contains", MILLION, 10),
    ):
        for count in (most, 100):
            points = Input(
                partial(uniform, count, 1, counties.total_bounds if operation == "contains" else (0, 0, 1, 1))
            )
            inputs = (polygons if operation == "contains" else points, points)
            yield (
                Job(f"R: {operation}, {label(count)} points", operation, inputs, radius_for(16, count)),
                target if count == most else 1,
            )


def headlines() -> Iterator[Case]:
    return _cases(_headline_jobs())


def sweep() -> Iterator[Case]:
    return _cases((job, 1) for job in jobs() if job.operation != "row-wise")
