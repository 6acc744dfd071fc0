import numpy as np
import pytest
import rasterio
from rasters import hills, read, write
from tacheo import surface_metrics
from terrain_oracle import assert_close

CLEAN = """\
# Slope and shade
read_fname: dem
write_path: my results
polyfit_lambda_metres: 12
polyfit_metrics: slope,laplacian
write_hillshade_raster: true
"""


@pytest.fixture
def heights(tmp_path):
    return write(tmp_path / "dem.bil", hills(), driver="ENVI")


@pytest.fixture
def run(cli, tmp_path, heights):
    def with_text(text, **options):
        (tmp_path / "job.param").write_bytes(text if isinstance(text, bytes) else text.encode())
        return cli("surface-metrics", "job.param", **options)

    return with_text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("12", "12,0"),
        CLEAN + "write_curvature_skeleton_rasters: false\nvec_skeleton_use_cdf_threshold: true",
        "\ufeff" + CLEAN.split("\n", 1)[1].rstrip(),
        CLEAN.replace("polyfit", "PolyFit").replace("true", "YES").replace("slope,", " Slope , "),
        CLEAN.replace(": ", "\t:\xa0 ").replace("\n", "  # note\n\n"),
        CLEAN.replace("my results", '"my results/"').replace("dem", "dem.bil").replace("true", "t"),
        "polyfit_lambda_metres: soon\n"
        + CLEAN
        + "compute_backend: GPU\nn_threads: 0\nwrite_frangi_raster: false",
    ],
)
def test_files_as_people_type_them(run, tmp_path, heights, text):
    run(text)
    expected = surface_metrics(heights, ["slope", "laplacian", "hillshade"], cell_size=2, wavelength=12)
    names = {
        "slope": "direct_polyfit_slope",
        "laplacian": "direct_polyfit_laplacian",
        "hillshade": "hillshade",
    }
    assert len(list((tmp_path / "my results").iterdir())) == 3
    for name, suffix in names.items():
        assert_close(read(tmp_path / f"my results/dem_{suffix}.tif"), expected[name])


def test_every_layer_on_a_grid_in_feet(cli, tmp_path):
    (tmp_path / "site").mkdir()
    heights = write(tmp_path / "site/hill.tif", hills(), crs="EPSG:2263")
    flags = "polyfit_rasters slope_threshold_layers shape_classification_raster"
    flags += " shape_curvature_rasters local_relief_raster madk2_rasters"
    settings = "polyfit_method: both\npolyfit_lambda_metres: 3\npolyfit_z_factor: 2\n"
    settings += "slope_thresholds: 3, 7.5\npolyfit_metrics: rotor\n"
    (tmp_path / "site/hill.driver").write_text(
        settings + "".join(f"write_{flag}: 1\n" for flag in flags.split())
    )
    written = cli("surface-metrics", "site", "hill.driver").stdout.split()
    feet = 3937 / 1200
    common = {
        "cell_size": 2,
        "wavelength": 3 * feet,
        "relief_radius": 10 * feet,
        "roughness_radius": 10 * feet,
    }
    expected = {name: (name, {}) for name in ("local_relief", "madk2_or", "madk2_ra", "madk2_dmc")}
    for method in ("direct", "wavelet"):
        expected |= {f"{method}_polyfit_{name}": (name, {"method": method}) for name in "abcdef"}
        for prefix, names in (
            ("polyfit_", "rotor slope_degrees maximum_curvature minimum_curvature"),
            ("", "shape_gaussian_curvature shape_mean_curvature"),
            ("", "shape_class slope_threshold_3 slope_threshold_7.5"),
        ):
            expected |= {
                f"{method}_{prefix}{name}": (name, {"method": method, "z_factor": 2})
                for name in names.split()
            }
    assert sorted(written) == sorted(f"site/hill_{suffix}.tif" for suffix in expected)
    for suffix, (name, options) in expected.items():
        assert_close(
            read(tmp_path / f"site/hill_{suffix}.tif"),
            surface_metrics(heights, name, **common, **options)[name],
            suffix,
        )


@pytest.mark.parametrize(
    ("name", "extension", "driver"),
    [
        ("cog", "tif", "GTiff"),
        ("gtiff", "tif", "GTiff"),
        ("same_as_input", "bil", "ENVI"),
        ("png", "png", "PNG"),
    ],
)
def test_formats(run, tmp_path, name, extension, driver):
    run(f"{CLEAN}write_output_format: {name}")
    with rasterio.open(tmp_path / f"my results/dem_direct_polyfit_slope.{extension}") as output:
        assert (output.driver, output.crs, output.res) == (driver, "EPSG:32611", (2, 2))
        assert (output.tags(ns="IMAGE_STRUCTURE").get("LAYOUT") == "COG") == (name == "cog")
        assert np.ma.count(output.read(1, masked=True)) == (60 - 6) * (70 - 6)


@pytest.mark.parametrize(
    ("line", "suggestion"),
    [
        ("polyfit_lamda_metres: 3", "polyfit_lambda_metres"),
        ("surface_fitting_radius: 30", "polyfit_lambda_metres"),
        ("windowsize: 30", "polyfit_lambda_metres"),
        ("surface-fitting-radius: 30", "polyfit_lambda_metres"),
        ("hillshade_azimut: 90", "hillshade_azimuth"),
    ],
)
def test_an_unknown_key_about_a_requested_output_is_an_error(run, tmp_path, line, suggestion):
    assert f"'{suggestion}'" in run(CLEAN + line, fails="job.param, line 7: ").stderr
    assert not (tmp_path / "my results").exists()


def test_an_unrelated_unknown_key_is_a_warning_without_a_suggestion(run):
    warning = run(CLEAN + "project_owner: survey").stderr
    assert "line 7: unknown key 'project_owner'" in warning
    assert "nearest" not in warning


@pytest.mark.parametrize(
    "line",
    [
        "polyfit_lambda_metres: 1,250",
        "polyfit_lambda_metres: 12 m",
        "polyfit_lambda_metres: 1",
        "polyfit_lambda_metres = 12",
        "polyfit_metrics: slope, bumpiness",
        "slope_thresholds: 3 or 7",
        "write_madk2_rasters: maybe",
        "hillshade_altitude: 100",
        "n_threads: -1",
        "write_frangi_raster: true",
        "shape_curvature_method: fundamental_form",
        "read_fname: absent",
        "remove_seas: true",
        "print_slope: true",
        "write_vec_adaptive_threshold_rasters: true",
    ],
)
def test_errors_name_the_line(run, tmp_path, line):
    run(CLEAN + line, fails="job.param, line 7: ")
    assert not (tmp_path / "my results").exists()


def test_a_quoted_hash_starts_no_comment(run, tmp_path):
    run(CLEAN + 'write_fname: "run#2"  # the second')
    assert (tmp_path / "my results/run#2_hillshade.tif").exists()


def test_a_png_has_a_world_file(run, tmp_path):
    run(CLEAN + "write_output_format: png")
    assert (tmp_path / "my results/dem_hillshade.wld").read_text().split()[0].startswith("2.0")


def test_the_shape_threshold_applies_to_the_curvature_rasters(cli, tmp_path):
    y, x = np.mgrid[20:-20:-2, -20:20:2]
    write(tmp_path / "dem.tif", 0.01 * x * x + 0.0001 * y * y)  # principal curvatures 0.02 and 0.0002
    keys = "write_shape_classification_raster: true\nwrite_shape_curvature_rasters: true\n"
    (tmp_path / "dem.param").write_text(keys + "polyfit_lambda_metres: 4\nshape_curvature_threshold: 0.001")
    cli("surface-metrics", "dem.param")
    names = ("class", "gaussian_curvature", "mean_curvature")
    centres = [read(tmp_path / f"dem_direct_shape_{name}.tif")[10, 10] for name in names]
    assert centres == pytest.approx([-1, 0, 0.01])


def test_what_cannot_be_guessed(run, tmp_path):
    run(CLEAN.encode("utf-16"), fails="save it as UTF-8")
    run("read_fname: dem", fails="asks for no output")
    write(tmp_path / "dem.tif", hills())
    run(CLEAN, fails="could be dem.bil or dem.tif")
