"""Every operation on the awkward inputs, through each interface. The target is never to be the slower."""

import math
import tempfile
import time
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import shapely

from .awkward import Input, Job
from .harness import Case, SelfTimed, Work, best_time
from .terrain_files import write_dem

# Runs a peer for at most this many seconds.
Peer = Callable[[float], SelfTimed]


def case(job: Job, ours: Callable[[], SelfTimed], peers: dict[str, Peer], target: float = 1) -> Case:
    """Where the target is only not to be slower, a peer is stopped once it has surely lost."""
    taken = [0.0]

    def by_tacheo() -> SelfTimed:
        result = ours()
        taken[0] = result.seconds
        return result

    def agree(one: SelfTimed, other: SelfTimed) -> bool:
        # Slopes from other stencils may be defined on a few more cells.
        return other.value is None or math.isclose(
            one.value, other.value, rel_tol=1e-3 if job.operation == "slope" else 1e-9
        )

    def limited(peer: Peer) -> SelfTimed:
        return peer(math.inf if target > 1 else max(2, taken[0] * (3 if taken[0] < 3 else 1.5)))

    return Case(
        job.name, by_tacheo, {name: partial(limited, peer) for name, peer in peers.items()}, agree, target
    )


def timed(work: Work, answer: Callable[[Any], Any]) -> SelfTimed:
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    value = float(answer(result))
    del result
    return SelfTimed(min(seconds, best_time(work, 0.2)) if seconds < 0.7 else seconds, value)


class Files:
    """Inputs on disk, each for as long as it is in use."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._paths: weakref.WeakKeyDictionary[Input, dict[str, Path]] = weakref.WeakKeyDictionary()
        self._written = 0

    def __call__(self, source: Input, suffix: str | None = None) -> Path:
        """With no suffix, in the plain form that the C++ and R programs read."""
        rows = source.rows
        suffix = suffix or (".wkb" if rows.ndim == 1 else ".xy" if rows.dtype == np.float64 else ".heights")
        known = self._paths.setdefault(source, {})
        if suffix not in known:
            self._written += 1
            path = known[suffix] = Path(self._folder.name, f"input{self._written}{suffix}")
            weakref.finalize(source, path.unlink, missing_ok=True)
            self._write(source, path)
        return known[suffix]

    @staticmethod
    def _write(source: Input, path: Path) -> None:
        rows = source.rows
        if path.suffix == ".tif":
            write_dem(path, rows, **source.on_disk)
        elif path.suffix == ".fgb":
            wkb = shapely.to_wkb(shapely.points(rows) if rows.ndim == 2 else rows)
            pyogrio.raw.write(
                path, wkb, [], [], geometry_type="Unknown", crs="EPSG:32119", SPATIAL_INDEX="NO"
            )
        elif path.suffix == ".wkb":
            wkb = shapely.to_wkb(rows)
            path.write_bytes(np.array([len(wkb), *map(len, wkb)], np.int32).tobytes() + b"".join(wkb))
        else:
            path.write_bytes(np.array(rows.shape, np.int32).tobytes() + rows.tobytes())


def words_for(job: Job, files: Files) -> list[str]:
    return [job.operation, repr(job.distance), *(str(files(side)) for side in job.inputs)]
