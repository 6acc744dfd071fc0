import numpy as np
import pyproj
import pytest
import rioxarray
import tacheo
import terrain_oracle as oracle
import xarray
from tacheo import surface_metrics
from terrain_oracle import DERIVATIVES, assert_close, assert_fit, every_cell

DEMS = [
    "gabilan.bil",
    "Mandakini.bil",
    "bigtujunga.tif",
    "TM1_564_146_nodata.tif",
    "bijou_gully_5m.asc",
    "texas_lonlat.tif",
    "kentucky_feet.tif",
]


@pytest.fixture
def dem(random):
    heights = 3000 + random.normal(size=(45, 53)).cumsum(0).cumsum(1) / 5
    heights[20, 30], heights[3, 4], heights[30:34, 8:10] = np.nan, np.inf, np.nan
    return heights


def quadratic(a, b, c, d=0.0, e=0.0, side=21):
    y, x = np.mgrid[side // 2 : -(side // 2) - 1 : -1, -(side // 2) : side // 2 + 1].astype(float)
    return a * x * x + b * y * y + c * x * y + d * x + e * y + 100, x, y


def assert_same(one, other):
    assert list(one) == list(other)
    for name in one:
        np.testing.assert_array_equal(one[name], other[name], name)


@pytest.mark.parametrize("half_width", [1, 2, 3, 9])
@pytest.mark.parametrize("edges", ["nodata", "fit"])
def test_direct_fit(dem, half_width, edges):
    layers = surface_metrics(dem, DERIVATIVES, cell_size=(2, 3), half_width=half_width, edges=edges)
    assert_fit(layers, dem, every_cell(dem), 2, 3, (half_width,) * 2, partial=edges == "fit")


@pytest.mark.parametrize("edges", ["nodata", "fit"])
def test_wavelet_fit(dem, edges):
    sigma = 7 / np.array([2, 3]) * np.sqrt(2.5) / (2 * np.pi)
    layers = surface_metrics(dem, DERIVATIVES, cell_size=(2, 3), wavelength=7, method="wavelet", edges=edges)
    assert_fit(
        layers, dem, every_cell(dem), 2, 3, np.ceil(8 * sigma).astype(int), sigma, partial=edges == "fit"
    )


def test_each_axis_rounds_its_own_half_width(dem):
    assert_fit(
        surface_metrics(dem, DERIVATIVES, cell_size=(2, 7), wavelength=10), dem, every_cell(dem), 2, 7, (3, 1)
    )


@pytest.mark.parametrize(
    ("size", "wavelength", "half_width"), [(0.1, 0.3, 2), (0.1, 0.7, 4), (0.4, 2, 3), (0.4, 0.4, 1)]
)
def test_rounded_cell_sizes_do_not_change_the_window(dem, size, wavelength, half_width):
    array = xarray.DataArray(
        dem, {"y": 4100000.7 - size * np.arange(45), "x": 500000.3 + size * np.arange(53)}
    )
    expected = surface_metrics(dem, "slope", cell_size=size, half_width=half_width)["slope"]
    assert_close(surface_metrics(array, "slope", wavelength=wavelength)["slope"], expected)
    assert_close(surface_metrics(dem, "slope", cell_size=size, wavelength=wavelength)["slope"], expected)


def test_a_crs_under_another_name_is_found(dem):
    array = xarray.DataArray(dem, {"y": -np.arange(45) / 1e3, "x": np.arange(53) / 1e3})
    renamed = array.rio.write_crs(4326, grid_mapping_name="crs").astype("f8")
    assert_same(surface_metrics(renamed, "slope"), surface_metrics(array.rename(y="lat"), "slope"))


def test_scattered_cells_fit_the_quadratic_or_plane_that_they_determine(dem, random):
    dem[random.random(dem.shape) < 0.72] = np.nan
    layers = surface_metrics(dem, DERIVATIVES, cell_size=1, half_width=2, edges="fit")
    assert_fit(layers, dem, every_cell(dem), 1, 1, (2, 2), partial=True)


def test_fit_gives_the_border_of_a_plane_its_slope_and_shade():
    layers = surface_metrics(
        np.tile(np.arange(9.0), (9, 1)), ["slope", "hillshade"], cell_size=10, edges="fit"
    )
    np.testing.assert_allclose(layers["slope"], 0.1, rtol=1e-6)
    np.testing.assert_allclose(layers["hillshade"], layers["hillshade"][4, 4], rtol=1e-6)


def test_fit_meets_its_error_bound_on_a_narrow_band(random):
    rows, columns = np.indices((100, 100))
    heights = np.where(
        abs(rows - columns) > 1, np.nan, 4000 + 0.001 * random.normal(size=rows.shape).cumsum(1)
    )
    layers = surface_metrics(heights, DERIVATIVES, 1, half_width=40, edges="fit", dtype="f8")
    assert_fit(layers, heights, np.argwhere(np.isfinite(heights)), 1, 1, (40, 40), partial=True)


def test_fewer_than_six_cells_give_no_curvature(random):
    heights = np.where(random.random((400, 400)) > 0.03, np.nan, 100 + random.normal(size=(400, 400)))
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(np.isfinite(heights), 5), (11, 11))
    laplacian = surface_metrics(heights, "laplacian", 1, half_width=5, edges="fit")["laplacian"]
    assert np.isfinite(laplacian).any()
    assert np.isnan(laplacian[windows.sum((2, 3)) < 6]).all()


def test_a_relief_radius_under_one_cell_is_an_error(dem):
    with pytest.raises(ValueError, match="relief_radius must be at least the cell size, 30"):
        surface_metrics(dem, "local_relief", cell_size=30)


def test_a_window_larger_than_the_raster(dem):
    assert np.isnan(surface_metrics(dem, "slope", cell_size=1, half_width=10**6)["slope"]).all()
    layers = surface_metrics(dem[:9, :7], DERIVATIVES, cell_size=1, half_width=10**6, edges="fit")
    assert_fit(layers, dem[:9, :7], every_cell(dem[:9, :7]), 1, 1, (9, 9), partial=True)
    assert surface_metrics(np.empty((0, 4)), cell_size=1)["rotor"].shape == (0, 4)


@pytest.mark.parametrize(
    "terms", [(0.02, -0.013, 0.007, 0.3111, -0.2333), (-0.05, -0.01, 0.001, -2.03, 1.01)]
)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_all_metrics_on_a_quadric(terms, dtype):
    a, b, c, d, e = terms
    z, x, y = quadratic(*terms)
    expected = oracle.metrics(
        a + 0 * x, b + 0 * x, c + 0 * x, d + 2 * a * x + c * y, e + 2 * b * y + c * x, z
    )
    layers = surface_metrics(z, "all", cell_size=1, half_width=3, edges="fit", dtype=dtype)
    assert list(layers) == list(expected)
    for name, values in layers.items():
        assert values.dtype == dtype
        assert_close(values, expected[name], name)


@pytest.mark.parametrize(
    ("a", "b", "shape_class", "shape_index"),
    [
        (-1, -1, 3, 1),
        (-2, 1, 2, None),
        (-1, 0, 1, 0.5),
        (0, 0, 0, np.nan),
        (0, 1, -1, -0.5),
        (2, -1, -2, None),
        (1, 1, -3, -1),
        (1, -1, -4, 0),
    ],
)
def test_shapes(a, b, shape_class, shape_index):
    layers = surface_metrics(
        quadratic(a / 70, b / 70, 0)[0], ["shape_class", "shape_index", "aspect_degrees"], cell_size=1
    )
    assert layers["shape_class"][10, 10] == shape_class
    assert shape_index is None or layers["shape_index"][10, 10] == pytest.approx(
        shape_index, abs=1e-6, nan_ok=True
    )
    assert np.isnan(layers["aspect_degrees"][10, 10])
    gentle = surface_metrics(quadratic(a / 70, b / 70, 0)[0], "shape_class", cell_size=1, shape_threshold=0.1)
    assert gentle["shape_class"][10, 10] == 0


def test_a_steep_valley_is_a_valley_along_either_axis():
    y, x = np.indices((180, 180), float)
    for heights in ((y - 90) ** 2 + 3 * x, (x - 90) ** 2 + y):
        assert (surface_metrics(heights, "shape_class", cell_size=1)["shape_class"][1:-1, 1:-1] == -1).all()


def test_a_tilted_plane_has_no_shape():
    layers = surface_metrics(
        quadratic(0, 0, 0, 0.3, -0.7)[0] - 100, ["shape_index", "shape_class"], cell_size=0.1
    )
    assert np.isnan(layers["shape_index"]).all()
    assert (layers["shape_class"][1:-1, 1:-1] == 0).all()


def test_aspect_stays_under_a_full_turn():
    layers = surface_metrics(
        quadratic(0, 0, 0, 1e-9, -1)[0], ["aspect_degrees", "aspect_radians"], cell_size=1
    )
    assert (layers["aspect_degrees"][10, 10], layers["aspect_radians"][10, 10]) == (0, 0)


@pytest.mark.parametrize(
    "window", [{"half_width": 1}, {"half_width": 8}, {"wavelength": 4, "method": "wavelet"}]
)
def test_level_ground_beside_rough_ground_is_exactly_level(random, window):
    heights = np.full((70, 90), 3000.1)
    heights[:20] = random.normal(0, 1e4, (20, 90))
    heights[:, :20] = -3.4e38
    heights[50, 60] = np.nan
    for values in surface_metrics(
        heights, DERIVATIVES[1:], cell_size=1, edges="fit", dtype=float, **window
    ).values():
        assert np.nansum(np.abs(values[30:, 30:])) == 0
        assert np.isnan(values[30:-1, 30:-1]).sum() == 1


def test_level_ground_is_exactly_level_in_a_wide_window(random):
    heights = np.full((200, 200), 3000.1)
    heights[:25], heights[:, :25] = random.normal(0, 1e4, (25, 200)), -3.4e38
    for values in surface_metrics(heights, DERIVATIVES[1:], cell_size=1, dtype=float, half_width=35).values():
        assert not values[60:-35, 60:-35].any()
    heights = np.full((300, 300), 1234.567)
    heights[:, :5] = random.normal(0, 1e3, (300, 5))
    assert not surface_metrics(heights, "slope", cell_size=1, half_width=70, edges="fit")["slope"][
        :, 75:
    ].any()


def test_slopes_whose_squares_no_float_can_hold():
    rises = np.repeat([1e-30, 1, 0, 1e30, 1e-20, 1e20] * 5, 3)
    slopes = surface_metrics(np.arange(3)[:, None] * rises, "slope", cell_size=1)["slope"]
    assert np.allclose(slopes[1, 1::3], rises[::3], rtol=1e-6, atol=0)


@pytest.mark.parametrize("half_width", [1, 5])
def test_a_long_strip_at_altitude(random, half_width):
    rows, columns = np.indices((40_000, 16))
    strip = 3000 + 0.01 * np.sin(rows / 40) * np.cos(columns / 9)
    cells = np.c_[random.integers(0, 40_000, 300), random.integers(0, 16, 300)]
    for heights, chosen in ((strip, cells), (strip.T, cells[:, ::-1])):
        layers = surface_metrics(heights, DERIVATIVES, cell_size=1, half_width=half_width)
        assert_fit(layers, heights, chosen, 1, 1, (half_width,) * 2)


@pytest.mark.parametrize("name", DEMS)
@pytest.mark.parametrize("half_width", [1, 12])
def test_real_dems(data, random, name, half_width):
    raster = rioxarray.open_rasterio(data / "dem" / name)
    heights = np.where(raster[0] == raster.rio.nodata, np.nan, raster[0].astype(float))
    dx, dy = np.abs(raster.rio.resolution())
    if raster.rio.crs and raster.rio.crs.is_geographic:
        geod, latitude, zero = pyproj.CRS(raster.rio.crs).get_geod(), raster.y.values, np.zeros(len(heights))
        dx, dy = (
            geod.inv(zero, latitude, zero + dx, latitude)[2],
            geod.inv(zero, latitude - dy / 2, zero, latitude + dy / 2)[2],
        )
    layers = surface_metrics(raster, DERIVATIVES, half_width=half_width)
    assert layers["slope"].dims == raster.dims
    assert (layers["slope"].rio.crs, layers["slope"].rio.transform()) == (
        raster.rio.crs,
        raster.rio.transform(),
    )
    cells = random.integers(0, heights.shape, (400, 2))
    assert_fit({key: values[0] for key, values in layers.items()}, heights, cells, dx, dy, (half_width,) * 2)


@pytest.mark.parametrize("half_width", [1, 20])
def test_tiles_leave_no_seams_and_threads_change_no_bit(random, half_width):
    heights = random.normal(size=(700, 2300)).cumsum(1)
    names = [*DERIVATIVES, "hillshade", "local_relief"]
    whole = surface_metrics(heights, names, cell_size=1, half_width=half_width)
    assert_same(whole, surface_metrics(heights, names, cell_size=1, half_width=half_width, threads=1))
    for name, values in surface_metrics(
        heights[37:, 101:], names, cell_size=1, half_width=half_width
    ).items():
        assert_close(values[20:, 20:], whole[name][57:, 121:], name)


@pytest.mark.parametrize("half_width", [1, 2, 3, 4, 7, 8, 15, 16, 24, 43])
@pytest.mark.parametrize(("dtype", "nodata"), [("f4", None), ("f4", -9999), ("f8", None), ("i2", -9999)])
def test_every_width_of_window_with_invalid_cells(random, half_width, dtype, nodata):
    heights = (3000 + random.normal(size=(230, 550)).cumsum(0).cumsum(1)).astype(dtype)
    heights[150, 60] = np.inf if nodata is None else nodata
    layers = surface_metrics(heights, DERIVATIVES, cell_size=2, half_width=half_width, nodata=nodata)
    heights = heights.astype(float)
    heights[150, 60] = np.nan
    cells = [(115, column) for column in (*range(120, 136), *range(244, 260))]
    cells += [(150, 59), (149, 60), *random.integers(heights.shape, size=(150, 2))]
    assert_fit(layers, heights, np.array(cells), 2, 2, (half_width,) * 2)


@pytest.mark.parametrize("names", [["slope", "aspect_degrees"], "all"])
def test_outputs_larger_than_the_cache_with_rows_of_an_odd_length(random, names):
    heights = random.random((2200 if len(names) == 2 else 160, 1051), np.float32)
    whole = surface_metrics(heights, names, cell_size=1)
    for top in range(0, len(heights) - 2, 100):
        for name, part in surface_metrics(heights[top : top + 102], names, cell_size=1).items():
            np.testing.assert_allclose(whole[name][top + 1 : top + len(part) - 1], part[1:-1], 1e-6)


def test_a_kept_fit_gives_the_fused_metrics(dem):
    fit = tacheo.fit_surface(dem, cell_size=2, half_width=3)
    fused = surface_metrics(dem, "all", cell_size=2, half_width=3)
    assert_same(fused, {name: fit.metric(name) for name in fused})
    assert_same(fused, {name: surface_metrics(dem, name, cell_size=2, half_width=3)[name] for name in fused})
    assert_close(
        np.reshape(fit.coefficients, (6, -1))[:5], oracle.coefficients(dem, every_cell(dem), 2, 2, (3, 3))[:5]
    )
    assert fit.coefficients["d"] is fit.coefficients.d is fit.coefficients[3]
    with pytest.raises(ValueError, match="does not come from the fit"):
        fit.metric("hillshade")


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", ">i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "g"])
def test_any_numeric_type_and_layout(random, dtype):
    heights = random.integers(0, 100, (20, 40))
    expected = surface_metrics(np.where(heights == 7, np.nan, heights), DERIVATIVES, cell_size=1)
    typed = heights.astype(dtype)
    for cells in (typed, np.asfortranarray(typed), typed[::-1, ::-1].copy()[::-1, ::-1]):
        assert_same(surface_metrics(cells, DERIVATIVES, cell_size=1, nodata=7), expected)
        assert_same(surface_metrics(np.ma.masked_equal(cells, 7), DERIVATIVES, cell_size=1), expected)


def test_a_data_array_in_any_orientation(dem):
    names = [*DERIVATIVES, "hillshade", "madk2_ra", "madk2_dmc"]
    expected = surface_metrics(dem, names, cell_size=(2, 3))
    array = xarray.DataArray(dem, {"y": -3.0 * np.arange(45), "x": 2.0 * np.arange(53)})
    for turned in (array, array[::-1], array[:, ::-1], array.T):
        for name, values in surface_metrics(turned, names).items():
            assert values.dims == turned.dims
            assert_close(values.reindex_like(array).transpose("y", "x"), expected[name], name)
    with pytest.raises(ValueError, match="not evenly spaced"):
        surface_metrics(array.drop_isel(x=5))


def test_units_of_height(dem):
    array = xarray.DataArray(
        dem, {"y": -np.arange(45.0), "x": np.arange(53.0)}, attrs={"units": "ft"}
    ).rio.write_crs(32611)
    expected = surface_metrics(dem * 0.3048, "slope", cell_size=1)["slope"]
    assert_close(surface_metrics(array, "slope")["slope"], expected)
    assert_close(surface_metrics(array, "slope", cell_size=1)["slope"], expected)
    assert_close(surface_metrics(dem, "slope", cell_size=1, z_factor=0.3048)["slope"], expected)


def test_slope_thresholds(dem):
    layers = surface_metrics(dem, ["slope_degrees", "slope_threshold_27.5"], cell_size=1)
    steep = layers["slope_degrees"] >= 27.5
    np.testing.assert_array_equal(layers["slope_threshold_27.5"], np.where(steep, 27.5, np.nan))
    free = surface_metrics(dem, "slope_threshold_27.5", cell_size=1, clamp_slope=False)
    np.testing.assert_array_equal(
        free["slope_threshold_27.5"], np.where(steep, layers["slope_degrees"], np.nan)
    )


def test_hillshade(dem):
    heights = np.pad(np.where(np.isfinite(dem), dem, np.nan), 1, constant_values=np.nan)
    south, p = np.gradient(4 * heights, 3, 2)
    azimuth, altitude = np.radians([100, 20])
    light = np.sin(altitude) - np.cos(altitude) * (p * np.sin(azimuth) - south * np.cos(azimuth))
    expected = np.clip(1 + 254 * light / np.sqrt(1 + p**2 + south**2), 0, 255) + 0 * heights
    layers = surface_metrics(dem, "hillshade", cell_size=(2, 3), azimuth=100, altitude=20, z_factor=4)
    assert_close(layers["hillshade"], expected[1:-1, 1:-1])


@pytest.mark.parametrize("radius", [3, 4, 10, 37, 1e6])
@pytest.mark.parametrize("shape", ["circular", "square"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_local_relief(dem, radius, shape, dtype):
    dem = dem.astype(dtype)

    def inside(down, right):
        if shape == "square":
            return (abs(right) <= np.ceil(radius / 2)) & (abs(down) <= np.ceil(radius / 3))
        return np.hypot(2 * right, 3 * down) <= radius

    expected = [
        np.ptp(oracle.around(dem, *cell, inside)) if np.isfinite(dem[cell]) else np.nan
        for cell in every_cell(dem)
    ]
    layers = surface_metrics(dem, "local_relief", cell_size=(2, 3), relief_radius=radius, relief_shape=shape)
    assert_close(layers["local_relief"].ravel(), expected)


@pytest.mark.parametrize(("radius", "lag"), [(0.5, 1), (5, 2)])
def test_roughness(dem, radius, lag):
    heights = np.pad(np.where(np.isfinite(dem), dem, np.nan), lag, constant_values=np.nan)
    medians = []
    for step in np.array([(0, 1), (1, 1), (1, 0), (1, -1)]) * lag:
        bend = np.abs(np.roll(heights, step, (0, 1)) - 2 * heights + np.roll(heights, -step, (0, 1))) / (
            step @ step
        )
        near = (
            oracle.around(bend[lag:-lag, lag:-lag], *cell, lambda *k: np.hypot(*k) <= max(radius, 1))
            for cell in every_cell(dem)
        )
        medians.append([np.median(values) if len(values) >= 3 else np.nan for values in near])
    medians = np.where(np.isfinite(dem).ravel(), medians, np.nan)
    vector = (medians * np.array([[1], [1j], [-1], [-1j]])).sum(0)
    layers = surface_metrics(
        dem, ["madk2_or", "madk2_ra", "madk2_dmc"], cell_size=1, roughness_radius=radius, roughness_lag=lag
    )
    assert_close(layers["madk2_or"].ravel(), medians.mean(0))
    assert_close(layers["madk2_ra"].ravel(), np.abs(vector) / medians.sum(0))
    assert_close(layers["madk2_dmc"].ravel(), np.angle(vector, deg=True) / 2 % 180)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metrics": "slop"}, "got 'slop'"),
        ({"metrics": []}, "no metric"),
        ({"cell_size": None}, "cell_size is needed"),
        ({"cell_size": (1, -1)}, "cell_size must"),
        ({"half_width": 0}, "half_width must"),
        ({"half_width": 1.5}, "half_width must"),
        ({"half_width": 2, "wavelength": 9}, "not both"),
        ({"wavelength": 0.5}, "at least the cell size"),
        ({"method": "wavelet"}, "needs a wavelength"),
        ({"edges": "wrap"}, "edges must"),
        ({"dtype": int}, "dtype must"),
        ({"halfwidth": 2}, "unknown setting"),
        ({"dem": np.zeros(4)}, "2-D"),
        ({"dem": np.zeros((3, 3), complex)}, "real numbers"),
        ({"dem": np.broadcast_to(0.0, (10**6, 10**6))}, "memory"),
    ],
)
def test_bad_requests(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        surface_metrics(**{"dem": np.zeros((5, 5)), "cell_size": 1} | arguments)
