"""The metadata of a DEM, in a form that pickles."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core, _crs

# A variable's name, units, standard_name, axis and positive.
CfAttributes = tuple[str, str, str, str, str]


def _require_unchanged_nodata(values: Any, tags: list[float]) -> None:
    """Arithmetic on an unmasked array moves its NoData cells to one value, far outside the heights."""
    sign = -1 if tags[0] > 0 else 1
    heights = sign * values[np.isfinite(values)].astype(np.float64)
    extreme = heights.min(initial=np.inf)
    others = heights[heights > extreme]
    if others.size == 0 or np.isclose(sign * extreme, tags, rtol=1e-5).any():
        return
    if others.min() - extreme > max(np.ptp(others), abs(tags[0]) / 1000):
        raise ValueError(
            f"dem is the result of an operation that seems to have turned its NoData value {tags[0]:g} into "
            f"{sign * extreme:g}; open the file with masked=True, or set nodata={sign * extreme:.17g}"
        )


@dataclass(frozen=True)
class Layout:
    """Everything about a DEM but its cells. Dask sends it to its workers."""

    shape: tuple[int, int]
    transform: tuple[float, ...] | None = None
    crs: Any = None
    cf_variables: tuple[CfAttributes, ...] = ()  # of x, y and the heights
    may_be_rescaled: bool = False
    nodata: tuple[float, ...] = ()
    valid_range: tuple[float, float] | None = None
    scale: float = 1.0
    offset: float = 0.0
    crs_override: Any = None
    cell_size_override: tuple[float, float] | None = None

    def make_georeference(self) -> _core.Georeference:
        return _core.Georeference(
            self.shape,
            self.transform,
            _crs.describe_crs(self.crs),
            [_core.CfVariable(*attributes) for attributes in self.cf_variables],
            self.may_be_rescaled,
            None if self.crs_override is None else _crs.describe_crs(self.crs_override),
            self.cell_size_override,
        )

    def make_heights(self, cells: Any, row: int = 0, column: int = 0) -> _core.Heights:
        """`cells` is the part of the raster that starts at this row and column."""
        mask = np.ma.getmask(cells)
        values = np.ma.getdata(cells, subok=False)
        nodata = [tag for tag in dict.fromkeys(self.nodata) if tag == tag]
        if self.valid_range:
            mask = mask | (values < self.valid_range[0]) | (values > self.valid_range[1])
        if self.may_be_rescaled and nodata:
            _require_unchanged_nodata(values, nodata)
        if values.dtype == np.float16:
            nodata = [float(np.float16(tag)) for tag in nodata]
        if values.dtype.kind == "b" or (values.dtype.kind == "f" and values.itemsize not in (4, 8)):
            values = values.astype(np.float64)
        elif not (values.dtype.isnative and values.flags.aligned):
            values = values.astype(values.dtype.newbyteorder("="))
        return _core.Heights(
            values, mask if mask.ndim else None, row, column, nodata, self.scale, self.offset
        )
