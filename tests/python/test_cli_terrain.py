import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import rioxarray
from paths import COMMAND
from rasters import NORTH_UP, hills, read, snapshot, write
from tacheo import surface_metrics
from terrain_oracle import assert_close


def test_streamed_chunks_equal_one_array(cli, tmp_path):
    heights = hills(700, 1500)
    heights[300:310, 500:520] = -9999
    write(tmp_path / "dem.tif", heights, nodata=-9999)
    names = ["all", "local_relief", "hillshade", "shape_class"]
    cli(
        "terrain",
        "dem.tif",
        "--metrics",
        ",".join(names),
        "--half-width",
        5,
        "--edges",
        "fit",
        "-o",
        "new/out",
        "--compress",
        "none",
    )
    for name, values in surface_metrics(
        heights, names, cell_size=2, half_width=5, edges="fit", nodata=-9999
    ).items():
        assert_close(read(tmp_path / f"new/out/dem_{name}.tif"), values, name)


@pytest.mark.parametrize(
    "layout", [{"tiled": True, "blockxsize": 144, "blockysize": 80}, {"blockysize": 7}, {"blockysize": 900}]
)
def test_a_compressed_input_is_read_whole_on_several_threads(cli, tmp_path, layout):
    heights = hills(900, 1700)
    write(tmp_path / "dem.tif", heights, compress="deflate", **layout)
    cli("terrain", "dem.tif", "--metrics", "slope", "--half-width", 3, "--compress", "none")
    expected = surface_metrics(heights, "slope", cell_size=2, half_width=3)["slope"]
    assert_close(read(tmp_path / "dem_slope.tif"), expected, "slope")


def test_default_output_and_preview(cli, tmp_path):
    write(tmp_path / "dem.tif", hills(300, 300))
    assert cli("terrain", "--metrics", "laplacian", "dem.tif", "--preview").stdout.split() == [
        "dem_laplacian.tif",
        "dem_laplacian.png",
    ]
    with rasterio.open(tmp_path / "dem_laplacian.tif") as output:
        assert (output.crs, output.transform, output.dtypes) == ("EPSG:32611", NORTH_UP, ("float32",))
        assert (output.block_shapes, output.compression.name) == ([(256, 256)], "deflate")
        assert np.isnan(output.nodata)
    with (
        pytest.warns(rasterio.errors.NotGeoreferencedWarning),
        rasterio.open(tmp_path / "dem_laplacian.png") as picture,
    ):
        assert picture.read().std(axis=(1, 2))[:3].min() > 10


def test_real_files_equal_their_data_arrays(cli, tmp_path, data):
    for path in (data / "dem").glob("*.[tba][is][flc]"):
        cli("terrain", path, "--metrics", "dzdx,dzdy", "--half-width", 3)
        with rasterio.Env(AAIGRID_DATATYPE="Float64"):
            expected = surface_metrics(rioxarray.open_rasterio(path), ["dzdx", "dzdy"], half_width=3)
        for name, values in expected.items():
            assert_close(read(tmp_path / f"{path.stem}_{name}.tif"), values[0], path.name)


def test_south_up_scaled_heights_in_feet(cli, tmp_path):
    counts = (hills() * 10).astype(np.int16)
    band = {"scales": 0.1, "offsets": 50, "units": "ft"}
    write(tmp_path / "dem.tif", counts[::-1], transform=rasterio.Affine(2, 0, 0, 0, 3, 0), band=band)
    cli("terrain", "dem.tif", "--metrics", "dzdy,fitted_surface")
    for name, values in surface_metrics(
        (counts * 0.1 + 50) * 0.3048, ["dzdy", "fitted_surface"], cell_size=(2, 3)
    ).items():
        assert_close(read(tmp_path / f"dem_{name}.tif")[::-1], values, name)


def test_a_mask_band_marks_nodata(cli, tmp_path):
    heights = write(tmp_path / "dem.tif", hills())
    with rasterio.open(tmp_path / "dem.tif", "r+") as dataset:
        dataset.write_mask(heights > 899)
    cli("terrain", "dem.tif", "--metrics", "slope")
    assert_close(
        read(tmp_path / "dem_slope.tif"),
        surface_metrics(np.ma.masked_less_equal(heights, 899), "slope", cell_size=2)["slope"],
    )


@pytest.mark.skipif(not shutil.which("grass"), reason="needs GRASS")
def test_agrees_with_grass(cli, tmp_path, data):
    dem = data / "dem" / "bigtujunga.tif"
    cli("terrain", dem, "--metrics", "fitted_surface,slope_degrees,profile_curvature", "--half-width", 3)
    # On several threads, GRASS now and then solves its normal equations wrongly.
    fit = "OMP_NUM_THREADS=1 r.param.scale dem output=$m size=7 method=$m exponent=0"
    fit += " && r.out.gdal -f $m output=$m.tif type=Float64"
    script = f"r.in.gdal {dem} output=dem && for m in elev slope profc; do {fit}; done"
    subprocess.run(
        ["grass", "--tmp-location", dem, "--exec", "sh", "-c", script],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    for ours, theirs, sign in (
        ("fitted_surface", "elev", 1),
        ("slope_degrees", "slope", 1),
        ("profile_curvature", "profc", -1),
    ):
        values = read(tmp_path / f"bigtujunga_{ours}.tif")
        assert_close(
            values, np.where(np.isnan(values), np.nan, sign * read(tmp_path / f"{theirs}.tif")), ours
        )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dem.tif", {}),
        ("dem.tif", {"tiled": True}),
        ("dem.tif", {"compress": "lzw"}),
        ("dem.bil", {"driver": "ENVI"}),
        ("dem.asc", {"driver": "AAIGrid"}),
    ],
)
@pytest.mark.parametrize("through_vrt", [False, True])
def test_a_truncated_input_leaves_earlier_output(cli, tmp_path, name, options, through_vrt):
    path = tmp_path / name
    write(path, hills(300, 300), **options)
    if through_vrt:
        rasterio.shutil.copy(path, tmp_path / "dem.vrt", driver="VRT")
        name = "dem.vrt"
    cli("terrain", name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    before = snapshot(tmp_path)
    cli("terrain", name, "--half-width", 2, fails="truncated")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("compression", ["none", "deflate"])
@pytest.mark.parametrize("missing_bytes", [1, 500_000])
def test_a_full_disk_leaves_earlier_output(cli, tmp_path, compression, missing_bytes):
    write(tmp_path / "dem.tif", hills(600, 600))
    cli("terrain", "dem.tif", "--compress", compression)
    before = snapshot(tmp_path)
    limit = (tmp_path / "dem_slope_degrees.tif").stat().st_size - missing_bytes
    cap = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    cli("terrain", "dem.tif", "--compress", compression, fails="cannot write dem_slope_degrees.tif", **cap)
    assert snapshot(tmp_path) == before


def test_ctrl_c_leaves_nothing(tmp_path):
    (tmp_path / "huge.vrt").write_text(
        '<VRTDataset rasterXSize="200000" rasterYSize="200000"><GeoTransform>0,1,0,0,0,-1</GeoTransform>'
        '<VRTRasterBand dataType="Float32"/></VRTDataset>'
    )
    process = subprocess.Popen(
        [COMMAND, "terrain", "huge.vrt", "-o", "out"], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    while process.poll() is None and not list(tmp_path.rglob("*.tif")):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir()] == ["huge.vrt"]


def test_an_input_is_never_overwritten(cli, tmp_path):
    write(tmp_path / "dem_slope.tif", hills())
    rasterio.shutil.copy(tmp_path / "dem_slope.tif", tmp_path / "dem.vrt", driver="VRT")
    before = snapshot(tmp_path)
    cli("terrain", "dem.vrt", "--metrics", "slope", fails="would overwrite an input")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.tif"], "cannot open absent.tif"),
        (["rotated.tif"], "rotated"),
        (["dem.tif", "--metrics", "slope,slop"], "got 'slop'"),
        (["dem.tif", "--wavelength", 1], "at least the cell size"),
        (["dem.tif", "--half-width", -1], "--half-width"),
        (["dem.tif", "--band", 2], "no band 2"),
        (["dem.tif", "--backend", "metal"], "metal"),
    ],
)
def test_a_bad_request_writes_nothing(cli, tmp_path, words, message):
    write(tmp_path / "dem.tif", hills())
    write(tmp_path / "rotated.tif", hills(), transform=NORTH_UP @ rasterio.Affine.rotation(20))
    cli("terrain", *words, "-o", "out", fails=message)
    assert not (tmp_path / "out").exists()


def test_backends(cli):
    assert [line.split()[0] for line in cli("backends").stdout.splitlines()] == [
        "cpu",
        "cuda",
        "metal",
        "vulkan",
    ]


def test_a_truncated_netcdf_file(cli, tmp_path):
    write(tmp_path / "dem.tif", hills())
    rasterio.shutil.copy(tmp_path / "dem.tif", tmp_path / "dem.nc", driver="netCDF")
    assert "no cell gets a fit" in cli("terrain", "dem.nc", "--half-width", 99).stderr
    (tmp_path / "dem.nc").write_bytes((tmp_path / "dem.nc").read_bytes()[:12000])
    cli("terrain", "dem.nc", fails="truncated")
