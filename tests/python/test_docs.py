"""Runs the examples in the README and the manual, each page's blocks of one language as one program."""

import os
import re
import shlex
import subprocess
import sys

import geopandas
import pytest
import shapely
from paths import COMMAND, ROOT
from rasters import hills, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNERS = {"python": [sys.executable], "r": ["Rscript"], "sh": ["sh", "-e"], "cpp": None}


def program(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


@pytest.fixture
def samples(tmp_path, random):
    points = shapely.points(random.uniform(0, 2000, (50, 2)))
    geopandas.GeoDataFrame({"id": range(50)}, geometry=points, crs=32611).to_file(tmp_path / "sites.gpkg")
    boxes = shapely.box([0, 1000], 0, [1000, 2000], 2000)
    geopandas.GeoDataFrame({"name": ["West", "East"]}, geometry=boxes, crs=32611).to_file(
        tmp_path / "districts.gpkg"
    )
    (tmp_path / "towns.csv").write_text("town,lon,lat\nA,0,50\nB,1,51\nC,2,49\n")
    write(tmp_path / "dem.tif", hills())
    return tmp_path


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, name, id=f"{page.stem}-{name}")
        for page in PAGES
        for name in RUNNERS
        if program(page, name)
    ],
)
def test_examples_run(samples, page, language):
    source = samples / f"example.{language}"
    source.write_text(program(page, language))
    if language == "cpp":
        libraries = shlex.split((ROOT / "build/release/link-arguments-Release.txt").read_text())
        subprocess.run(
            ["c++", "-std=c++23", f"-I{ROOT / 'include'}", source, *libraries], cwd=samples, check=True
        )
    command = [samples / "a.out"] if language == "cpp" else [*RUNNERS[language], source]
    environment = os.environ | {
        "PATH": f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}",
        "R_LIBS": str(ROOT / "build/r-lib"),
    }
    result = subprocess.run(command, cwd=samples, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
