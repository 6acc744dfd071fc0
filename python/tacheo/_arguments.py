"""Type checks on plain arguments. The core checks their values."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    """Accept 1e9 as well as 10**9. Anything past `most`, infinity too, means `most`."""
    if type(value) is int and least <= value <= most:
        return value
    if type(value) is not int:
        value = real_number(value, name)
        if value != value or (abs(value) <= most and not value.is_integer()):
            raise ValueError(f"{name} must be a whole number; got {value}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}; got {value}")
    return int(min(value, most))


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else whole_number(threads, "threads", 1, 1 << 20)


def real_number(value: Any, name: str) -> float:
    if type(value) is float or type(value) is int:  # asking numbers.Real takes as long as a small call
        return float(value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be one number; got {type(value).__name__}")
    return float(value)


def per_row(value: Any, name: str) -> NDArray[np.float64] | None:
    """One number, or one for each row."""
    if value is None:
        return None
    values = np.asarray(value)
    if values.dtype.kind not in "iuf" or values.ndim > 1:
        raise TypeError(f"{name} must be a number, or one number for each row")
    return np.ascontiguousarray(values, dtype=np.float64)


def text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string; got {type(value).__name__}")
    return value
