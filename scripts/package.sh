# shellcheck shell=bash
# Builds the four packages into dist/, then installs each outside the checkout and runs its main job.

build_packages() {
  install_system_packages "${CORE_PACKAGES[@]}" "${CLI_PACKAGES[@]}" "${VULKAN_PACKAGES[@]}" "${R_PACKAGES[@]}" git dpkg-dev file
  install_python_group build
  install_python_group package
  install_nvcc
  rm -rf dist build/wheel
  mkdir dist

  print_step "The sdist, and from it the wheel with its native libraries"
  "$PYTHON" -m build --outdir build/wheel -C cmake.define.TACHEO_CUDA=ON -C cmake.define.TACHEO_VULKAN=ON
  mv build/wheel/*.tar.gz dist
  # The Vulkan loader must be the system's own, which knows its drivers.
  PATH=$PWD/.venv/bin:$PATH auditwheel repair --exclude libvulkan.so.1 --wheel-dir dist build/wheel/*.whl

  print_step "The R tarball"
  make_r_tarball dist

  print_step "The Debian package"
  cmake --preset deb --log-level=NOTICE
  cmake --build build/deb
  cpack --config build/deb/CPackConfig.cmake -B build/deb/package
  cp build/deb/package/*.deb dist

  local outside
  outside=$(mktemp -d)
  (cd "$outside" && test_packages "$OLDPWD")
  rm -rf "$outside"
  ls -l dist
}

# Runs a command with Debian's libstdc++, which is older than GCC 16's, already loaded.
with_system_libstdcxx() { LD_PRELOAD=$(dpkg-query --listfiles libstdc++6 | grep -m 1 'libstdc++\.so\.6$') "$@"; }

test_python_package() {
  rm -rf venv
  python3 -m venv venv
  venv/bin/pip install --quiet "$@"
  with_system_libstdcxx venv/bin/python -c 'import tacheo; assert tacheo.within_distance([[0, 0], [3, 4]], dist=5).counts().tolist() == [2, 2]'
}

test_packages() {
  local root=$1 cpu_only=(--config-settings=cmake.define.TACHEO_CUDA=OFF)
  print_step "Testing the wheel"
  test_python_package "$root"/dist/*.whl
  if ldd venv/lib/*/site-packages/tacheo/_core*.so | grep -E 'lib(tbb|hwy|Geographic)' | grep -v tacheo.libs; then return 1; fi
  print_step "Testing the sdist"
  test_python_package "${cpu_only[@]}" "$root"/dist/tacheo-*.tar.gz
  print_step "Testing the last commit, through git"
  test_python_package "${cpu_only[@]}" "git+file://$root"
  print_step "Testing a build that lacks a library"
  { cmake -S "$root" -B lacking -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON 2>&1 || true; } | grep 'apt install libtbb-dev'

  print_step "Testing the R tarball"
  mkdir r-lib
  R CMD INSTALL --library=r-lib "$root"/dist/tacheo_*.tar.gz
  R_LIBS=r-lib with_system_libstdcxx Rscript -e 'stopifnot(tacheo::tc_distance(rbind(c(0, 0), c(3, 4)))[1, 2] == 5)'

  print_step "Testing the Debian package"
  dpkg-deb --extract "$root"/dist/*.deb deb
  printf 'x,y\n0,0\n3,4\n' >points.csv
  with_system_libstdcxx deb/usr/bin/tacheo nearest points.csv -o nearest.csv
  grep -qx '0,0,1,3,4,5' nearest.csv
  cmake -S "$root/tests/outside" -B outside -DCMAKE_PREFIX_PATH="$PWD/deb/usr"
  cmake --build outside
  outside/outside
}
