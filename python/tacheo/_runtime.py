"""Back ends, threads and the dispatch log."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from . import _core
from ._arguments import thread_count


class _Record(Mapping[str, Any]):
    """Fields read as attributes or as keys, so that a list of records makes a data frame."""

    def __getitem__(self, field: str) -> Any:
        return vars(self)[field]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))


@dataclass(frozen=True)
class BackendInfo(_Record):
    """Whether a back end was built and can run, on which device, and if not, why."""

    compiled: bool
    available: bool
    device: str
    reason: str


@dataclass(frozen=True)
class Event(_Record):
    """Where one call ran, and how many pairs each stage handled."""

    operation: str
    requested: str
    ran_on: str
    fallback: bool
    reason: str
    rows: int
    candidates: int
    settled_on_device: int
    settled_on_host: int


def backends() -> dict[str, BackendInfo]:
    """Describe the back ends "cpu", "cuda", "metal" and "vulkan"."""
    return {record[0]: BackendInfo(*record[1:]) for record in _core.backends()}


def events(clear: bool = False) -> list[Event]:
    """Return the latest 1,024 calls, oldest first, and forget them if `clear`."""
    return [Event(*record) for record in _core.events(bool(clear))]


def set_backend(name: str) -> None:
    """Prefer "auto", "cpu", "gpu", "cuda", "metal" or "vulkan" for calls that name no back end."""
    _core.set_backend(name)


def set_threads(n: int | None) -> None:
    """Use at most `n` threads in calls that give no number. None restores the default."""
    _core.set_threads(thread_count(n))
