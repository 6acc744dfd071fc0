import functools
import os
import subprocess
from pathlib import Path

import geopandas
import numpy as np
import pytest
import tacheo
from paths import COMMAND, ROOT


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("TACHEO_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("TACHEO_REQUIRE_DATA") else pytest.skip
        give_up("the real data is not there; set TACHEO_DATA")
    return folder


@pytest.fixture(scope="session")
def layer(data):
    @functools.cache
    def read(name):
        return np.asarray(geopandas.read_parquet(data / "vector" / f"{name}.parquet").geometry.array)

    return read


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture(autouse=True)
def _fresh_runtime():
    tacheo.events(clear=True)
    yield
    tacheo.set_backend("auto")
    tacheo.set_threads(None)


@pytest.fixture
def cli(tmp_path):
    """Runs the command in the test's folder. With `fails`, it must fail with that text in its message."""

    def run(*words, fails=None, **options):
        result = subprocess.run(
            [COMMAND, *map(str, words)], cwd=tmp_path, capture_output=True, text=True, timeout=120, **options
        )
        assert (result.returncode != 0) == bool(fails), result.stderr
        assert not fails or (fails in result.stderr and result.returncode > 0), result.stderr
        assert not list(tmp_path.rglob(".tacheo-*"))
        return result

    return run
