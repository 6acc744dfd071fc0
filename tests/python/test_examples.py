import subprocess
import sys

import pytest
from paths import ROOT


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("points_per_district", "Heath  55"),
        ("nearest_facilities", "Tubou  Nausori  280"),
        ("chunked_curvature", "16 chunks; mean laplacian 0.0004"),
        ("demo", "both give the same"),
    ],
)
def test_example(tmp_path, name, expected):
    command = [sys.executable, ROOT / "examples" / f"{name}.py"]
    assert (
        expected in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    )
