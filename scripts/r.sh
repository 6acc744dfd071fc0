# shellcheck shell=bash
# Building and checking the R package.

build_r() {
  install_system_packages "${R_PACKAGES[@]}"
  local installed=build/r-lib/tacheo/DESCRIPTION
  [[ -f $installed && -z $(find r include build/release/src/libtacheo.a build/release/lib -type f -newer $installed) ]] && return
  print_step "Installing the R package into build/r-lib"
  mkdir -p build/r-lib
  TACHEO_BUILD_DIR=$PWD/build/release MAKEFLAGS=-j$CORES R CMD INSTALL --clean --library=build/r-lib r
}

# Makes a source tarball in $1 that carries the core.
make_r_tarball() {
  local staged=build/r-source/tacheo
  rm -rf $staged
  mkdir -p $staged/src/core "$1"
  list_sources r | tar -cf - -T - | tar -xf - -C $staged --strip-components=1
  list_sources CMakeLists.txt cmake include src gpu | tar -cf - -T - | tar -xf - -C $staged/src/core
  (staged=$PWD/$staged && cd "$1" && rm -f tacheo_*.tar.gz && R CMD build "$staged")
}

check_r() {
  print_step "R CMD check"
  make_r_tarball build/r-check
  TACHEO_TEST_CUDA_MODULE=$PWD/build/release/lib/tacheo/tacheo_cuda.so MAKEFLAGS=-j$CORES \
    R CMD check --no-manual --output=build/r-check build/r-check/tacheo_*.tar.gz || true
  local results=build/r-check/tacheo.Rcheck
  tail -n 40 $results/tests/testthat.Rout*
  grep -E '^Status: (OK|[0-9]+ NOTEs?)$' $results/00check.log
}
