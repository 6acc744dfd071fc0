"""The distributed binaries must not depend on the libstdc++ of the machine that runs them."""

import re
import subprocess
from pathlib import Path

import pytest
import tacheo
from paths import COMMAND, ROOT

BINARIES = [
    *Path(tacheo.__file__).parent.glob("*.so"),
    COMMAND,
    ROOT / "build/r-lib/tacheo/libs/tacheo.so",
]


def run_tool(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("path", BINARIES, ids=lambda path: path.name)
def test_binary_neither_imports_nor_exports_libstdcxx_symbols(path):
    assert "libstdc++" not in run_tool("readelf", "--dynamic", path)
    exported = run_tool("nm", "--dynamic", "--defined-only", "--demangle", path)
    assert re.findall(r" [TWVu] (?:std::|__cxa_|operator new).*", exported) == []


@pytest.mark.parametrize("path", BINARIES, ids=lambda path: path.name)
def test_binary_needs_no_recent_libgcc(path):
    versions = re.findall(r"Name: GCC_(\d+)", run_tool("readelf", "--version-info", path))
    assert max(map(int, versions)) <= 7


def test_older_compiler_is_refused_by_version(tmp_path):
    compilers = [path for path in Path("/usr/bin").glob("g++-[0-9]*") if int(path.name[4:]) < 16]
    if not compilers:
        pytest.skip("no GCC older than 16 is installed")
    command = ["cmake", "-S", ROOT, "-B", tmp_path, f"-DCMAKE_CXX_COMPILER={compilers[0]}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "Tacheo needs GCC 16" in result.stderr
