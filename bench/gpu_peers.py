"""Times torch.cdist and CuPy on the dense distances of the GPU check, where they are installed."""

import importlib
import importlib.util
import time
from collections.abc import Callable
from typing import Any

POINTS = 8000


def report(name: str, work: Callable[[], Any], wait: Callable[[], Any]) -> None:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    print(f"{name}: {min(times) * 1e3:.2f} ms for {POINTS} x {POINTS} float64 distances on the device")


def time_torch(torch: Any) -> None:
    if torch.cuda.is_available():
        x = torch.rand(POINTS, 2, dtype=torch.float64, device="cuda")
        report("torch.cdist", lambda: torch.cdist(x, x), torch.cuda.synchronize)


def time_cupy(cupy: Any) -> None:
    if cupy.cuda.is_available():
        x, y = cupy.random.rand(2, POINTS)
        report("CuPy", lambda: cupy.hypot(x[:, None] - x, y[:, None] - y), cupy.cuda.Device().synchronize)


if __name__ == "__main__":
    for module, measure in (("torch", time_torch), ("cupy", time_cupy)):
        if importlib.util.find_spec(module):
            measure(importlib.import_module(module))
        else:
            print(f"{module} is not installed")
