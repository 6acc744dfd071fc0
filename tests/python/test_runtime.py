import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import tacheo

POINTS = [[0, 0], [3, 4]]
# With a distance for each row, every matching pair is visited: minutes of counting, in no memory.
ENDLESS = (
    "tacheo.count(*numpy.random.rand(2, 10**6, 2), 'dwithin', distance=[0.7] * 10**6, progress=progress)"
)


def python(code, **environment):
    command = [sys.executable, "-c", f"import numpy, tacheo\n{code}"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=60)


def count_neighbours(seed):
    return len(tacheo.within_distance(np.random.default_rng(seed).random((50_000, 2)), dist=0.005).indices)


def test_backends_are_described():
    backends = tacheo.backends()
    assert list(backends) == ["cpu", "cuda", "metal", "vulkan"]
    assert backends["cpu"].available
    assert all(info.available or info["reason"] for info in backends.values())


def test_a_call_outranks_the_preference():
    tacheo.set_backend("gpu")
    tacheo.distance(POINTS, backend="cpu")
    tacheo.distance(POINTS, backend="auto")
    assert [(e.requested, e.ran_on, e.fallback, e.rows) for e in tacheo.events()] == [
        ("cpu", "cpu", False, 2),
        ("auto", "cpu", False, 2),
    ]


def test_a_call_with_no_kernel_falls_back_or_fails(monkeypatch):
    assert tacheo.relate_pattern(POINTS, POINTS, "0FFFFFFF2", backend="gpu").all()
    (event,) = tacheo.events()
    assert (event.requested, event.ran_on, event.fallback) == ("gpu", "cpu", True)
    assert event.reason
    for backend in ("cuda", "metal", "vulkan"):
        with pytest.raises(RuntimeError, match=backend):
            tacheo.relate_pattern(POINTS, POINTS, "0FFFFFFF2", backend=backend)
    monkeypatch.setenv("TACHEO_STRICT", "1")
    with pytest.raises(RuntimeError, match="TACHEO_STRICT"):
        tacheo.relate_pattern(POINTS, POINTS, "0FFFFFFF2", backend="gpu")
    assert tacheo.relate_pattern(POINTS, POINTS, "0FFFFFFF2").all()


def test_the_environment_sets_the_defaults():
    code = "tacheo.distance([[0, 0]]); print(tacheo.events()[0].requested, tacheo.backends()['cpu'].device)"
    assert python(code, TACHEO_BACKEND="cpu", OMP_NUM_THREADS="1").stdout.startswith("cpu 1 thread")
    assert "TACHEO_BACKEND must be one of" in python(code, TACHEO_BACKEND="fast").stderr


@pytest.mark.parametrize(
    "option", [{"backend": "tpu"}, {"threads": 0}, {"threads": 1.5}, {"progress": 3}, {"tile_bytes": -1}]
)
def test_bad_options(option):
    with pytest.raises((ValueError, TypeError), match=next(iter(option))):
        tacheo.distance(POINTS, **option)


def test_progress_rises_to_its_total(capsys):
    seen = []
    tacheo.count(*[np.zeros((60_000, 2))] * 2, progress=lambda *report: seen.append(report))
    assert seen == sorted(seen)
    assert seen[-1] == (60_000, 60_000)
    tacheo.distance(POINTS, progress=True)
    assert "distance: 100%" in capsys.readouterr().err


def test_an_error_in_progress_ends_the_call():
    assert "ZeroDivisionError" in python(f"progress = lambda done, total: 1 / 0\n{ENDLESS}").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_the_call_and_another_thread_can_send_it():
    code = f"""
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), {signal.SIGINT.value})).start()
progress = None
try:
    {ENDLESS}
except KeyboardInterrupt:
    print(tacheo.distance({POINTS})[0, 1])
"""
    assert python(code).stdout == "5.0\n"


def test_calls_from_several_threads():
    answers = {}
    threads = [
        threading.Thread(target=lambda s=seed: answers.update({s: count_neighbours(s)})) for seed in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {seed: count_neighbours(seed) for seed in range(4)}


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_calls_in_a_forked_child():
    expected = [count_neighbours(seed) for seed in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(count_neighbours, range(4)).get(timeout=60) == expected
