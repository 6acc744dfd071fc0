import subprocess
import sys

import numpy as np
import pytest
import tacheo

UNDER_A_CAP = """
import resource, struct, numpy as np, tacheo
points = np.random.default_rng(1).random((11_000, 2))
tacheo.within_distance(points, dist=0.01)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (300 << 20),) * 2)
for request in (
    lambda: tacheo.distance(points),
    lambda: tacheo.join(points, points, "dwithin", distance=2),
    lambda: tacheo.nearest(points, k=5000),
    lambda: tacheo.surface_metrics(np.broadcast_to(0.0, (4000, 4000)), cell_size=1),
    lambda: tacheo.Geometries([struct.pack("<BII", 1, 2, 2**32 - 1)]),
    lambda: tacheo.Geometries([struct.pack("<BII", 1, 7, 1) * 10**6]),
):
    try:
        request()
    except (ValueError, MemoryError) as error:
        print(error)
print(tacheo.distance([[0, 0], [3, 4]])[0, 1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and an enforced address space limit")
def test_under_a_memory_cap_the_process_lives_on():
    lines = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP], capture_output=True, text=True, check=True, timeout=60
    ).stdout.splitlines()
    assert ["memory" in line for line in lines[:4]] == [True] * 4
    assert "announces 4294967295" in lines[4]
    assert "more than 64 deep" in lines[5]
    assert lines[6] == "5.0"


def test_rows_past_two_to_the_31_are_refused():
    with pytest.raises(ValueError, match="more than 2147483647 rows"):
        tacheo.count(np.broadcast_to(0.0, (2**31, 2)), [[0, 0]])


def test_matches_past_two_to_the_31_are_counted():
    same = np.zeros((50_000, 2))
    assert tacheo.count(same, same).sum() == tacheo.events()[-1].candidates == 50_000**2
