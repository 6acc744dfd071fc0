# shellcheck shell=bash disable=SC2034
# Installs the system and PyPI packages that ./dev needs. GCC 16 and CMake 4.4 are prerequisites.

PYTHON=.venv/bin/python
CORES=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$CORES}

CORE_PACKAGES=(ninja-build python3-dev python3-venv libhwy-dev libtbb-dev libboost-dev libgeographiclib-dev)
CLI_PACKAGES=(libgdal-dev libcli11-dev)
VULKAN_PACKAGES=(libvulkan-dev glslang-tools)
R_PACKAGES=(r-base-core r-base-dev r-cran-cpp11 r-cran-digest r-cran-sf r-cran-terra r-cran-units)
R_TEST_PACKAGES=(r-cran-dplyr r-cran-lintr r-cran-spdata r-cran-testthat)
BENCH_PACKAGES=(r-cran-dbscan gdal-bin grass-core time)
TEST_PACKAGES=(git clang-22 libclang-rt-22-dev clang-format-22 clang-tidy-22 shellcheck libgtest-dev librapidcheck-dev
  gdal-bin mesa-vulkan-drivers vulkan-validationlayers spirv-cross)

print_step() { printf '\n== %s\n' "$*"; }

install_system_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. The next steps need its equivalents of Debian's: $*"
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  print_step "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Installs one of pyproject.toml's dependency groups, unless that file is unchanged since the last installation.
install_python_group() {
  local stamp=.venv/$1.installed
  cmp -s pyproject.toml "$stamp" && return
  print_step "Installing the Python packages for '$1' into .venv"
  [[ -x $PYTHON ]] || python3 -m venv .venv
  "$PYTHON" -m pip install --quiet 'pip>=25.1' && "$PYTHON" -m pip install --quiet --group "$1" && cp pyproject.toml "$stamp"
}

get_site_packages() { "$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }

# Installs NVIDIA's compiler from PyPI and exports its path, unless CUDACXX or NVCC names another.
install_nvcc() {
  [[ -z ${CUDACXX:-}${NVCC:-} && $(uname) == Linux ]] || return 0
  install_python_group cuda
  CUDACXX=$(get_site_packages)/nvidia/cu13/bin/nvcc
  export CUDACXX
}

# Clang takes its standard library from this GCC installation, not from the system's older one.
export_gcc_install_dir() {
  GCC_INSTALL_DIR=$(dirname "$("${CXX:-c++}" -print-libgcc-file-name)")
  export GCC_INSTALL_DIR
}
