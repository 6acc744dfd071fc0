"""The sweep through Python, and the peers that it shares with C++."""

import multiprocessing
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import shapely
import tacheo
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from .awkward import Job, jobs
from .harness import Case, SelfTimed, Work
from .sweep import Peer, case, timed
from .terrain import by_opencv, by_xarray_spatial, metrics


def _in_a_child(work: Work, answer: Callable[[Any], Any], limit: float) -> SelfTimed:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=lambda: sender.send(timed(work, answer)))
    child.start()
    result: SelfTimed = receiver.recv() if receiver.poll(limit + 2) else SelfTimed(limit, None)
    child.kill()
    child.join()
    return result


def _inner_cells(layers: Any) -> Any:
    return np.isfinite(layers["slope"][1:-1, 1:-1]).sum()


def _by_tacheo(job: Job) -> tuple[Work, Callable[[Any], Any]]:
    if job.operation == "slope":
        return metrics(job.inputs[0].rows), _inner_cells
    sides = _sides(job)
    calls: dict[str, tuple[Any, Callable[[Any], Any]]] = {
        "distance": (tacheo.distance, np.sum),
        "radius": (partial(tacheo.within_distance, dist=job.distance), lambda found: len(found.indices)),
        "nearest": (tacheo.nearest, lambda found: found[1].sum()),
        "count": (tacheo.count, np.sum),
        "row-wise": (tacheo.intersects, np.sum),
        "relate": (tacheo.relate, lambda found: found[0].count("2")),
    }
    call, answer = calls.get(
        job.operation, (partial(tacheo.join, predicate=job.operation), lambda found: len(found.indices))
    )
    return partial(call, *sides), answer


def _sides(job: Job) -> list[Any]:
    """Arrays where both are points, and otherwise Shapely objects."""
    are_points = all(side.rows.ndim == 2 for side in job.inputs)
    return [side.rows if are_points else side.objects for side in job.inputs]


def _prepared_intersects(left: Any, right: Any) -> Any:
    shapely.prepare(right)
    found = shapely.intersects(right, left)
    shapely.destroy_prepared(right)
    return found


def _peer_calls(job: Job) -> dict[str, tuple[Work, Callable[[Any], Any]]]:
    x, y = _sides(job)
    if job.operation == "distance":
        return {"cdist": (partial(cdist, x, y), np.sum)}
    if job.operation == "radius":
        return {
            "cKDTree": (
                lambda: cKDTree(x).sparse_distance_matrix(cKDTree(y), job.distance, output_type="ndarray"),
                len,
            )
        }
    if job.operation == "nearest" and x.ndim == 2:
        return {"cKDTree": (lambda: cKDTree(y).query(x, workers=-1 if len(x) > 1000 else 1)[0], np.sum)}
    if job.operation == "nearest":
        return {
            "STRtree": (
                lambda: shapely.STRtree(y).query_nearest(x, return_distance=True, all_matches=False)[1],
                np.sum,
            )
        }
    if job.operation == "row-wise":
        return {
            "Shapely": (partial(_prepared_intersects if len(y) == 1 else shapely.intersects, x, y), np.sum)
        }
    if job.operation == "relate":
        return {"Shapely": (partial(shapely.relate, x, y), lambda found: found[0].count("2"))}
    predicate = "intersects" if job.operation == "count" else job.operation
    return {
        "STRtree of right": (lambda: shapely.STRtree(y).query(x, predicate)[0], len),
        "STRtree of left": (lambda: shapely.STRtree(x).query(y, predicate)[0], len),
    }


def python_peers(job: Job) -> dict[str, Peer]:
    def on_heights(compute: Callable[[Any], Any], _limit: float) -> SelfTimed:
        return timed(partial(compute, job.inputs[0].rows), _inner_cells)

    def fastest_call(limit: float) -> SelfTimed:
        results = [_in_a_child(*call, limit) for call in _peer_calls(job).values()]
        return min(results, key=lambda result: result.seconds)

    if job.operation == "slope":
        return {
            "OpenCV": partial(on_heights, partial(by_opencv, half_width=1)),
            "xarray-spatial": partial(on_heights, by_xarray_spatial),
        }
    return {"SciPy or Shapely": fastest_call}


def sweep() -> Iterator[Case]:
    for job in jobs():
        yield case(job, partial(lambda job: timed(*_by_tacheo(job)), job), python_peers(job))
