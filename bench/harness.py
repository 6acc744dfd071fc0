"""Times Tacheo beside its peers, once their answers agree."""

import ctypes
import gc
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

Work = Callable[[], Any]

DATA = Path(os.environ.get("TACHEO_DATA", Path(__file__).parents[2] / "shared" / "data"))
COMMAND = Path(__file__).parents[1] / "build" / "bin" / "tacheo"


class MissingDataError(Exception):
    """A case needs the real data, and TACHEO_DATA does not lead to it."""


@dataclass
class Case:
    name: str
    tacheo: Work
    peers: dict[str, Work]
    agree: Callable[[Any, Any], bool] = np.array_equal
    target: float = 1.0  # times the speed of the fastest peer
    memory_bound: Callable[[Any], int] | None = None  # in bytes, given Tacheo's result
    oracle: Work | None = None  # if given, it checks Tacheo, and a peer that differs is only noted
    afterword: Callable[[], str] | None = None  # a further measurement to print
    notes: list[str] = field(default_factory=list)


@dataclass
class SelfTimed:
    """A result that comes with its best time. With no value, the work was stopped at that time."""

    seconds: float
    value: Any


def data_file(*parts: str) -> Path:
    path = DATA.joinpath(*parts)
    if not path.exists():
        raise MissingDataError(f"{path} is missing; set TACHEO_DATA")
    return path


def command(output: Path, *words: Any, timeout: float | None = None) -> Work:
    def run() -> Path:
        subprocess.run([str(word) for word in words], check=True, capture_output=True, timeout=timeout)
        return output

    return run


def best_time(work: Work, seconds: float = 1.0) -> float:
    """The best of at least three runs, unless they take many seconds."""
    times: list[float] = []
    spent = 0.0
    while (len(times) < 3 and spent < 5) or (spent < seconds and len(times) < 200):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        spent += time.perf_counter() - start
        del result
    return min(times)


def _status_bytes(key: str) -> int:
    found = re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) * 1024 if found else 0


def with_peak_memory(work: Work) -> tuple[Any, int]:
    """The result, and how far resident memory rose while it was computed. Linux only; 0 elsewhere."""
    if sys.platform != "linux":
        return work(), 0
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_bytes("VmRSS")
    result = work()
    return result, max(0, _status_bytes("VmHWM") - before)


HEADER = f"{'case':<52}{'Tacheo ms':>10}{'MiB':>6}  {'peer':<20}{'ms':>10}{'MiB':>6}{'ratio':>8}{'target':>8}"


def run(case: Case) -> bool:
    """Prints the case's rows, and returns whether it met its targets."""
    ours, our_peak = with_peak_memory(case.tacheo)
    within_memory = case.memory_bound is None or our_peak <= case.memory_bound(ours)
    if case.oracle and not case.agree(ours, case.oracle()):
        raise AssertionError(f"{case.name}: Tacheo and its oracle disagree")
    peaks = {}
    known = {"Tacheo": ours} if isinstance(ours, SelfTimed) else {}
    for peer, work in case.peers.items():
        theirs, peaks[peer] = with_peak_memory(work)
        if not case.agree(ours, theirs):
            if case.oracle is None:
                raise AssertionError(f"{case.name}: Tacheo and {peer} disagree")
            case.notes.append(f"{peer} differs from both Tacheo and GEOS")
        if isinstance(theirs, SelfTimed):
            known[peer] = theirs
        del theirs
    del ours
    our_time = known["Tacheo"].seconds if known else best_time(case.tacheo)
    times = {peer: known[peer].seconds if known else best_time(work) for peer, work in case.peers.items()}
    met = min(times.values()) / our_time >= case.target
    lead = f"{case.name:<52}{our_time * 1e3:>10.3f}{'' if known else our_peak >> 20:>6}"
    verdict = f"{case.target:>7.3g}x{'' if met else '  MISSED'}{'' if within_memory else '  OVER MEMORY'}"
    for peer in sorted(times, key=times.__getitem__):
        remark = peaks[peer] >> 20 if not known else "+" if known[peer].value is None else ""
        print(
            f"{lead}  {peer:<20}{times[peer] * 1e3:>10.3f}{remark:>6}"
            f"{times[peer] / our_time:>7.3g}x{verdict}",
            flush=True,
        )
        lead, verdict = " " * len(lead), ""
    for note in case.notes + ([case.afterword()] if case.afterword else []):
        print(f"  {note}")
    return met and within_memory
