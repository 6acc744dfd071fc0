"""Swaps Tacheo into GeoPandas, and back."""

import threading
from typing import Any, Self

_lock = threading.Lock()
_active: list["Acceleration"] = []
_originals: list[tuple[Any, str, Any]] = []


class Acceleration:
    """In force from its creation until `restore()` or the end of its `with` block. These may nest."""

    def __init__(self) -> None:
        self.__enter__()

    def __enter__(self) -> Self:
        from ._geopandas import replacements

        with _lock:
            if not _active:
                for owner, name, replacement in replacements():
                    _originals.append((owner, name, vars(owner)[name]))
                    setattr(owner, name, replacement)
            if self not in _active:
                _active.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        self.restore()

    def restore(self) -> None:
        """Give GeoPandas its own code back, once no other acceleration is in force."""
        with _lock:
            if self in _active:
                _active.remove(self)
            while _originals and not _active:
                setattr(*_originals.pop())


def accelerate() -> Acceleration:
    """Make GeoPandas' joins and predicates run on Tacheo, for good or within a `with` block.

    Matches within a row come in ascending order. What Tacheo cannot answer goes to Shapely and is
    logged as a fallback, or raises if TACHEO_STRICT=1.
    """
    return Acceleration()
