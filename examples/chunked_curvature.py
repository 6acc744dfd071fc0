"""Computes the curvature of a DEM chunk by chunk on Dask. Nothing runs until a result is asked for."""

import dask.array
import tacheo

metres = dask.array.arange(4000, chunks=1000) * 2.0
bowl = 1e-4 * (metres[:, None] - 4000) ** 2 + 1e-4 * (metres - 4000) ** 2

laplacian = tacheo.surface_metrics(bowl, "laplacian", cell_size=2, half_width=10)["laplacian"]
print(
    f"{laplacian.npartitions} chunks; mean laplacian {dask.array.nanmean(laplacian).compute():.4f} per metre"
)
