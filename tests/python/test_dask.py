import dask.array
import dask_geopandas
import distributed
import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
import tacheo
import xarray
from geopandas.testing import assert_geodataframe_equal
from tacheo import _dask
from terrain_oracle import assert_close


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def frames(random):
    points = np.sort(random.uniform(0, 100, (2, 900)), axis=1).T + random.normal(0, 2, (900, 2))
    west = np.linspace(0, 60, 40)
    boxes = shapely.box(west, west, west + 4, west + 4)
    return geopandas.GeoDataFrame({"a": range(900)}, geometry=shapely.points(points)), geopandas.GeoDataFrame(
        {"b": range(40)}, geometry=boxes
    )


@pytest.mark.parametrize("how", ["inner", "left", "right"])
@pytest.mark.parametrize("arguments", [{"predicate": "within"}, {"predicate": "dwithin", "distance": 9}])
def test_sjoin(client, frames, how, arguments):
    expected = tacheo.sjoin(*frames, how, **arguments)
    left, right = (dask_geopandas.from_geopandas(frame, npartitions=5) for frame in frames)
    for sides in ((left, right), (left, frames[1]), (frames[0], right)):
        lazy = tacheo.sjoin(*sides, how, **arguments)
        assert isinstance(lazy, dask_geopandas.GeoDataFrame)
        assert_geodataframe_equal(lazy.compute(), expected, check_dtype=False)
        assert lazy.dtypes.equals(expected.dtypes) or not expected.isna().any(axis=None)


def test_a_left_join_keeps_large_integers_where_all_rows_match():
    left = geopandas.GeoDataFrame(geometry=[shapely.Point(0, 0)])
    joined = tacheo.sjoin(dask_geopandas.from_geopandas(left, 1), left.assign(id=2**60 + 1), how="left")
    assert joined.compute()["id"].tolist() == [2**60 + 1]


@pytest.mark.parametrize("how", ["inner", "left", "right"])
def test_sjoin_keeps_values_and_dtypes(frames, how):
    def add_columns(frame):
        numbers = np.arange(len(frame))
        return frame.assign(
            flag=numbers % 2 == 0,
            count=pd.array(numbers, "Int16"),
            kind=pd.Categorical(numbers % 3),
            time=pd.to_datetime(numbers, unit="D", utc=True),
        )

    left, right = map(add_columns, frames)
    lazy = tacheo.sjoin(
        *(dask_geopandas.from_geopandas(frame, npartitions=5) for frame in (left, right)), how
    )
    assert_geodataframe_equal(lazy.compute(scheduler="synchronous"), tacheo.sjoin(left, right, how))


def test_stale_spatial_partitions_are_not_trusted(frames):
    left, right = (dask_geopandas.from_geopandas(frame, npartitions=5) for frame in frames)
    left.calculate_spatial_partitions()
    left["geometry"] = left.translate(-30, -30)
    expected = tacheo.sjoin(left.compute(scheduler="synchronous"), frames[1])
    assert_geodataframe_equal(tacheo.sjoin(left, right).compute(scheduler="synchronous"), expected)


def test_partitions_that_cannot_match_are_skipped(frames):
    left, right = (dask_geopandas.from_geopandas(frame, npartitions=5) for frame in frames)
    assert tacheo.sjoin(left, right).npartitions == 4
    assert sum(map(len, _dask._find_partners(left.to_delayed(), right.to_delayed(), 0))) < 12


@pytest.mark.parametrize("chunks", [(40, 55), (4, 200), (500, 500)])
def test_terrain_has_no_seams(client, random, chunks):
    heights = random.normal(size=(130, 170)).cumsum(0).cumsum(1)
    heights[50:53, 54:57] = np.nan
    array = xarray.DataArray(heights, {"lat": 60 - np.arange(130) / 1e4, "lon": np.arange(170) / 1e4})
    names = ["slope", "laplacian", "shape_index", "local_relief"]
    expected = tacheo.surface_metrics(array, names, half_width=6, edges="fit", relief_radius=25)
    tacheo.events(clear=True)
    lazy = tacheo.surface_metrics(
        array.chunk(dict(zip(array.dims, chunks, strict=True))),
        names,
        half_width=6,
        edges="fit",
        relief_radius=25,
    )
    assert all(isinstance(layer.data, dask.array.Array) for layer in lazy.values())
    assert tacheo.events() == []
    for name in names:
        assert_close(lazy[name].compute(), expected[name], name)


def test_each_task_takes_one_thread(monkeypatch):
    asked = []
    monkeypatch.setattr(tacheo._call, "thread_count", lambda threads: asked.append(threads) or 1)
    tacheo.surface_metrics(dask.array.ones((20, 20), chunks=10), "slope", cell_size=1)["slope"].compute(
        scheduler="sync"
    )
    assert asked == [1] * 4


def test_a_lazy_mask_reaches_the_fit():
    cells = dask.array.from_array(np.ma.masked_equal(np.where(np.eye(9), -9999.0, 1), -9999), chunks=5)
    assert np.nanmax(tacheo.fit_surface(cells, 1).metric("slope")) == 0


def test_a_frame_whose_geometry_was_assigned(frames):
    lazy = dask_geopandas.from_geopandas(frames[1], npartitions=2)
    expected = tacheo.sjoin(frames[1].assign(geometry=frames[1].buffer(1)), frames[1])
    assert len(tacheo.sjoin(lazy.assign(geometry=lazy.buffer(1)), lazy).compute()) == len(expected)
