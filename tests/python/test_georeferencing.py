"""One table of rasters, read through Python, R and the command. Each holds the same plane on the ground."""

import json
import os
import subprocess
from dataclasses import dataclass, field

import numpy as np
import pyproj
import pytest
import rioxarray
import tacheo
import xarray
from paths import COMMAND, ROOT
from rasterio import Affine
from rasters import read, write

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

R_ENVIRONMENT = os.environ | {"R_LIBS": str(ROOT / "build/r-lib")}
SIZE = 9
CENTRE = SIZE // 2
GRADIENT = (0.1, 0.2)  # east and north
FOOT = 0.3048
SURVEY_FOOT = 1200 / 3937
UTM = Affine(10, 0, 500_000, 0, -10, 4_000_000)
ARC_SECONDS = Affine(1 / 3600, 0, 10, 0, -1 / 3600, 60)
FLOAT_MINIMUM = float(np.finfo(np.float32).min)


@dataclass
class Case:
    crs: str | None = "EPSG:32611"
    transform: Affine | None = UTM
    metres_per_step: tuple[float, float] | None = None  # east per column, north per row; else from pyproj
    metres_per_height: float = 1
    band: dict = field(default_factory=dict)
    nodata: tuple[float, float] | None = None  # the tag, and the value in the corner cell
    cf_units: tuple[str, str, dict] | None = None  # for netCDF: of x and y, and the heights' attributes
    options: dict = field(default_factory=dict)
    error: str | None = None


CASES = {
    "utm": Case(metres_per_step=(10, -10)),
    "oblong_cells": Case(transform=Affine(4, 0, 5e5, 0, -7, 4e6), metres_per_step=(4, -7)),
    "south_up": Case(transform=Affine(10, 0, 5e5, 0, 10, 4e6), metres_per_step=(10, 10)),
    "rotated": Case(transform=UTM @ Affine.rotation(20), metres_per_step=(10, -10), error="rotated"),
    "feet_grid": Case("EPSG:2263", UTM, (10 * SURVEY_FOOT, -10 * SURVEY_FOOT), SURVEY_FOOT),
    "metres_on_feet_grid": Case("EPSG:2263", UTM, (10 * SURVEY_FOOT, -10 * SURVEY_FOOT), band={"units": "m"}),
    "vertical_crs_in_feet": Case("EPSG:32618+6360", UTM, (10, -10), SURVEY_FOOT),
    "depth_axis": Case("EPSG:32618+5715", UTM, (10, -10), -1),
    **{
        f"unit_{index}": Case(metres_per_step=(10, -10), metres_per_height=metres, band={"units": unit})
        for index, (unit, metres) in enumerate(
            {
                "dm": 0.1,
                "feet (NAVD88)": FOOT,
                "US survey foot": SURVEY_FOOT,
                "Meters": 1,
                "fathoms": 6 * FOOT,
            }.items()
        )
    },
    "unknown_unit": Case(metres_per_step=(10, -10), band={"units": "kelvin"}, error="kelvin"),
    "scaled_unit": Case(metres_per_step=(10, -10), band={"units": "m (x10)"}, error="x10"),
    "depth_unit": Case(metres_per_step=(10, -10), metres_per_height=-1, band={"units": "m, positive down"}),
    "depth_with_options": Case(
        "EPSG:32618+5715", UTM, (10, -10), -2, options={"z_factor": 2, "crs": "EPSG:32618"}
    ),
    "crs_without_transform": Case(transform=None, metres_per_step=(1, -1), error="cell.size"),
    "given_z_factor": Case("EPSG:32611", UTM, (10, -10), 2, {"units": "kelvin"}, options={"z_factor": 2}),
    "scaled": Case(metres_per_step=(10, -10), metres_per_height=0.25, band={"scales": 0.25}),
    "rounded_nodata": Case(metres_per_step=(10, -10), nodata=(-3.40282e38, FLOAT_MINIMUM)),
    "fractional_nodata": Case(metres_per_step=(10, -10), nodata=(-9999.9, -9999.9)),
    "lonlat": Case("EPSG:4326", ARC_SECONDS),
    "grads": Case("EPSG:4807", Affine(1e-3, 0, 2, 0, -1e-3, 54)),
    "mars": Case("ESRI:104905", ARC_SECONDS),
    "web_mercator": Case("EPSG:3857", Affine(20, 0, 9e5, 0, -20, 8.4e6)),
    "mercator": Case("EPSG:3395", Affine(20, 0, 9e5, 0, -20, -5e6)),
    "no_crs": Case(None, UTM, (10, -10)),
    "lonlat_without_crs": Case(None, ARC_SECONDS, (1, -1), error="crs"),
    "given_crs": Case(None, ARC_SECONDS, options={"crs": "EPSG:4326"}),
    "no_transform": Case(None, None, (1, -1), error="cell.size"),
    "given_cell_size": Case(None, None, (5, -5), options={"cell_size": 5}),
    "contradicted_cell_size": Case(metres_per_step=(10, -10), options={"cell_size": 5}, error="cell.size"),
    "cf_lonlat": Case("EPSG:4326", ARC_SECONDS, cf_units=("degrees_east", "degrees_north", {})),
    "cf_kilometres": Case(
        None, Affine(0.01, 0, 500, 0, -0.01, 4000), (10, -10), cf_units=("km", "km", {"units": "m"})
    ),
    "cf_radians": Case("EPSG:4326", ARC_SECONDS, cf_units=("radians", "radians", {})),
    "cf_unknown": Case(None, UTM, (10, -10), cf_units=("furlongs", "furlongs", {}), error="furlongs"),
    "cf_depth": Case(None, UTM, (10, -10), -1, cf_units=("m", "m", {"units": "m", "positive": "down"})),
}


def measure_steps(case):
    """The geodesic lengths of the central cell."""
    crs = pyproj.CRS(case.crs or case.options["crs"])
    edges = [case.transform @ (CENTRE + u, CENTRE + v) for u, v in ((0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1))]
    to_angles = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True)
    degrees_per_unit = np.degrees(crs.geodetic_crs.axis_info[0].unit_conversion_factor)
    lon, lat = (
        np.array(edges).T * degrees_per_unit if crs.is_geographic else to_angles.transform(*np.array(edges).T)
    )
    width, height = crs.get_geod().inv(lon[::2], lat[::2], lon[1::2], lat[1::2])[2]
    return width, -height


def write_case(directory, name):
    case = CASES[name]
    east, north = case.metres_per_step or measure_steps(case)
    rows, columns = np.indices((SIZE, SIZE)) - CENTRE
    heights = (GRADIENT[0] * east * columns + GRADIENT[1] * north * rows) / case.metres_per_height
    if case.cf_units:
        x, y = case.transform @ (np.arange(SIZE) + 0.5, np.arange(SIZE) + 0.5)
        x, y = np.radians([x, y]) if case.cf_units[0] == "radians" else (x, y)
        coordinates = {
            "y": ("y", y, {"units": case.cf_units[1], "axis": "Y"}),
            "x": ("x", x, {"units": case.cf_units[0], "axis": "X"}),
        }
        array = xarray.DataArray(heights, coordinates, ("y", "x"), "z", case.cf_units[2])
        array.to_netcdf(directory / f"{name}.nc", engine="scipy")
        return directory / f"{name}.nc"
    tag, heights[0, 0] = case.nodata or (None, heights[0, 0])
    write(
        directory / f"{name}.tif", heights.astype("f4"), case.crs, case.transform, band=case.band, nodata=tag
    )
    return directory / f"{name}.tif"


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    directory = tmp_path_factory.mktemp("rasters")
    return {name: write_case(directory, name) for name in CASES}


@pytest.fixture(scope="module")
def r_results(paths):
    """R starts slowly, so one process reads every case. Each line is a message or the cells."""
    script = """
      compute <- function(path, ...) {
        layers <- tacheo::tc_surface_metrics(terra::rast(path), c("dzdx", "dzdy"), ...)
        paste0("[", toString(sub("^(NA|NaN)$", "NaN", terra::values(layers))), "]")
      }
      report <- function(x) cat(tryCatch(x, error = function(e) deparse(conditionMessage(e))), "\\n")
    """
    for name, path in paths.items():
        options = "".join(f", {key} = {value!r}" for key, value in CASES[name].options.items())
        script += f"report(compute('{path}'{options}))\n"
    output = subprocess.run(
        ["Rscript", "-"], input=script, env=R_ENVIRONMENT, capture_output=True, text=True, check=True
    )
    return dict(zip(paths, map(json.loads, output.stdout.splitlines()), strict=True))


def compute_in_r(path, request):
    result = request.getfixturevalue("r_results")[path.stem]
    if isinstance(result, str):
        raise ValueError(result)
    return np.reshape(result, (2, SIZE, SIZE))


def compute_in_python(path, _request):
    layers = tacheo.surface_metrics(
        rioxarray.open_rasterio(path), ["dzdx", "dzdy"], **CASES[path.stem].options
    )
    return np.array([layer.squeeze() for layer in layers.values()])


def compute_with_command(path, _request):
    options = [f"--{key.replace('_', '-')}={value}" for key, value in CASES[path.stem].options.items()]
    result = subprocess.run(
        [COMMAND, "terrain", path, "-m", "dzdx,dzdy", "-o", path.parent, *options],
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        raise ValueError(result.stderr)
    return np.array([read(output) for output in result.stdout.splitlines()])


@pytest.mark.parametrize("compute", [compute_in_python, compute_in_r, compute_with_command])
@pytest.mark.parametrize("name", CASES)
def test_every_front_end_finds_the_gradient(paths, request, name, compute):
    case = CASES[name]
    if case.error:
        with pytest.raises(ValueError, match=case.error):
            compute(paths[name], request)
        return
    gradient = compute(paths[name], request)
    np.testing.assert_allclose(gradient[:, CENTRE, CENTRE], GRADIENT, rtol=1e-5)
    assert np.isnan(gradient[:, 1, 1]).all() == bool(case.nodata)


def test_heights_are_not_converted_twice(paths):
    dem = rioxarray.open_rasterio(paths["unit_1"], masked=True)
    for converted in (dem * FOOT, (dem * FOOT).rio.write_crs(32611)):
        with pytest.raises(ValueError, match="set z_factor to 1"):
            tacheo.surface_metrics(converted, "dzdx")
    dzdx = tacheo.surface_metrics(dem * FOOT, "dzdx", z_factor=1)["dzdx"]
    assert dzdx[0, CENTRE, CENTRE] == pytest.approx(GRADIENT[0])
    assert np.isnan(dzdx.rio.nodata)


def test_r_does_not_convert_heights_twice(paths):
    script = f"tacheo::tc_surface_metrics(terra::rast('{paths['vertical_crs_in_feet']}') * 0.3048, 'dzdx')"
    result = subprocess.run(["Rscript", "-e", script], env=R_ENVIRONMENT, capture_output=True, text=True)
    assert "set z_factor to 1" in result.stderr


def test_arithmetic_does_not_turn_nodata_into_heights(paths):
    dem = rioxarray.open_rasterio(paths["fractional_nodata"])
    for changed in (dem * FOOT, dem - 30):
        with pytest.raises(ValueError, match="masked=True"):
            tacheo.surface_metrics(changed, "dzdx")
    for unchanged in (dem.astype("f8"), dem.where(dem > -9000) - 30, dem[:, 1:] - 30):
        assert np.nanmax(np.abs(tacheo.surface_metrics(unchanged, "dzdx")["dzdx"] - GRADIENT[0])) < 1e-5


def test_slicing_gives_no_transform(paths):
    dem = rioxarray.open_rasterio(paths["no_transform"])
    for sliced in (dem[:, ::-1], dem[:, ::2, ::2]):
        with pytest.raises(ValueError, match="cell_size"):
            tacheo.surface_metrics(sliced, "dzdx")


def test_the_result_has_the_given_crs(paths):
    dem = rioxarray.open_rasterio(paths["given_crs"])
    assert tacheo.surface_metrics(dem, "dzdx", crs=4326)["dzdx"].rio.crs == "EPSG:4326"


@pytest.mark.parametrize(
    ("invalid", "attributes", "encoding"),
    [
        (9.969209968386869e36, {}, {"_FillValue": None}),
        (-500, {"valid_range": [-100.0, 9000]}, {}),
        (-500, {"valid_min": -200}, {"dtype": "i2", "scale_factor": 0.5, "_FillValue": -32768}),
    ],
)
def test_cf_validity_is_applied(tmp_path, invalid, attributes, encoding):
    heights = np.tile(np.arange(SIZE) - 100.0, (SIZE, 1))
    heights[0, 0] = invalid
    xarray.DataArray(heights, attrs=attributes, name="z").to_netcdf(
        tmp_path / "dem.nc", encoding={"z": encoding}
    )
    dzdx = tacheo.surface_metrics(xarray.open_dataarray(tmp_path / "dem.nc"), "dzdx", cell_size=1)["dzdx"]
    assert np.isnan(dzdx[1, 1])
    assert (dzdx[2:-1, 1:-1] == 1).all()


@pytest.mark.parametrize("name", ["cf_lonlat", "cf_kilometres", "cf_depth"])
def test_xarray_reads_cf_attributes_in_either_order(paths, name):
    dem = xarray.open_dataarray(paths[name], engine="scipy")
    for array in (dem, dem.T):
        assert tacheo.surface_metrics(array, "dzdy")["dzdy"][CENTRE, CENTRE] == pytest.approx(GRADIENT[1])


@pytest.mark.parametrize(
    ("driver", "suffix"),
    [
        *[
            ("GTiff", "tif"),
            ("GPKG", "gpkg"),
            ("netCDF", "nc"),
            ("ENVI", "bil"),
            ("EHdr", "flt"),
            ("AAIGrid", "asc"),
        ],
        *[
            ("PCRaster -mo PCRASTER_VALUESCALE=VS_SCALAR", "map"),
            ("HFA -co USE_SPILL=YES", "img"),
            ("ILWIS", "mpr"),
        ],
        ("PCIDSK -co INTERLEAVING=FILE", "pix"),
    ],
)
def test_a_truncated_raster_is_refused(cli, tmp_path, random, driver, suffix):
    write(tmp_path / "source.tif", random.normal(500, 9, (200, 300)).astype("f4"))
    path = tmp_path / f"dem.{suffix}"
    subprocess.run(
        ["gdal_translate", "-q", "-of", *driver.split(), tmp_path / "source.tif", path], check=True
    )
    cli("terrain", path.name, "-o", "complete")
    largest = max(tmp_path.glob("dem.*"), key=lambda part: part.stat().st_size)
    os.truncate(largest, largest.stat().st_size - 1500)
    cli("terrain", path.name, "-o", "truncated", fails="truncated")
    assert not list(tmp_path.glob("truncated/*"))
