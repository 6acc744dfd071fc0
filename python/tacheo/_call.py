"""The options that every computing call takes, and its progress bar."""

import importlib.util
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from . import _core
from ._arguments import text, thread_count, whole_number

Progress = Callable[[int, int], object] | bool | None

MAX_OUTPUT_BYTES = 1 << 30
TILE_BYTES = 64 << 20
_MOST_BYTES = 1 << 63
_SECONDS_BEFORE_BAR = 1.0


def _someone_is_watching() -> bool:
    in_terminal = sys.stderr is not None and sys.stderr.isatty()
    return (in_terminal or "ipykernel" in sys.modules) and importlib.util.find_spec("tqdm") is not None


class Call:
    """Gives the core's options for the length of one call, and draws its progress with tqdm."""

    _started: float | None = None
    _bar: Any = None

    def __init__(
        self,
        operation: str,
        backend: str | None,
        threads: int | None,
        progress: Progress,
        max_output_bytes: int | None = None,
        tile_bytes: int = TILE_BYTES,
    ) -> None:
        self._operation = operation
        self._progress = progress
        report = self if progress is None or progress is True else None if progress is False else progress
        if report is not None and not callable(report):
            raise TypeError("progress must be None, True, False or a function of (done, total)")
        if max_output_bytes is not None:
            max_output_bytes = whole_number(max_output_bytes, "max_output_bytes", 0, _MOST_BYTES)
        # The options only borrow `report`, so they must not be used once this object is gone.
        self._options = _core.Options(
            None if backend is None else text(backend, "backend"),
            0 if threads is None else thread_count(threads),
            report,
            progress is not None,
            # Other threads get no signals, so they take the GIL only if they have progress to report.
            report is not None or threading.current_thread() is threading.main_thread(),
            max_output_bytes,
            tile_bytes
            if tile_bytes is TILE_BYTES
            else whole_number(tile_bytes, "tile_bytes", 0, _MOST_BYTES),
        )

    def __call__(self, done: int, total: int) -> None:
        """Unless the bar was asked for, it appears only once the call has proved long."""
        if self._bar is None:
            asked_for = self._progress is True
            self._started = self._started or time.monotonic()
            is_long = time.monotonic() - self._started > _SECONDS_BEFORE_BAR
            if not (asked_for or (is_long and _someone_is_watching())):
                return
            from tqdm.auto import tqdm

            self._bar = tqdm(
                desc=self._operation, total=total, initial=done, unit="row", unit_scale=True, leave=asked_for
            )
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> _core.Options:
        return self._options

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._bar is not None:
            self._bar.close()
