"""The sweep through the C++ interface."""

import subprocess
from collections.abc import Iterator
from functools import partial

from .awkward import Job, jobs
from .from_python import python_peers
from .harness import COMMAND, Case, SelfTimed
from .sweep import Files, case, words_for


def sweep() -> Iterator[Case]:
    files = Files()

    def run(job: Job) -> SelfTimed:
        program = COMMAND.parents[1] / "release" / "bin" / "tacheo_bench"
        return SelfTimed(*map(float, subprocess.check_output([program, *words_for(job, files)]).split()))

    for job in jobs():
        yield case(job, partial(run, job), python_peers(job))
