name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: gcc:16
    steps:
      - run: apt-get update && apt-get install -y pipx && PIPX_BIN_DIR=/usr/local/bin pipx install 'cmake>=4.4'
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ./dev test
      - run: ./dev package
        if: startsWith(github.ref, 'refs/tags/')
      - uses: actions/upload-artifact@v4
        if: startsWith(github.ref, 'refs/tags/')
        with:
          name: linux-packages
          path: dist

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: >
          brew install ninja highway tbb boost geographiclib googletest
          cmake molten-vk vulkan-loader vulkan-headers glslang spirv-cross
      - name: Build RapidCheck
        run: |
          git clone --depth 1 https://github.com/emil-e/rapidcheck "$RUNNER_TEMP/rapidcheck"
          cmake -S "$RUNNER_TEMP/rapidcheck" -B "$RUNNER_TEMP/build" -DCMAKE_INSTALL_PREFIX="$RUNNER_TEMP/prefix"
          cmake --build "$RUNNER_TEMP/build" --target install
      - name: Build, and run the tests with the parity suite under metal
        run: |
          cmake -S . -B build -G Ninja -DTACHEO_TESTS=ON -DTACHEO_VULKAN=ON -DCMAKE_PREFIX_PATH="$RUNNER_TEMP/prefix"
          cmake --build build
          ctest --test-dir build --output-on-failure
      - name: Python
        run: |
          python -m pip install --upgrade pip
          python -m pip install . --group test
          python -m pytest --ignore-glob='*test_cli*' --ignore-glob='*test_docs*'

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      - name: Install CMake and nvcc
        run: |
          python -m pip install --upgrade pip 'cmake>=4.4'
          python -m pip install --group cuda
          echo "CUDACXX=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/nvidia/cu13/bin/nvcc.exe" >>"$GITHUB_ENV"
      - run: vcpkg install --triplet x64-windows 'highway[contrib]' tbb boost-multiprecision geographiclib gtest rapidcheck
      - name: Build and test
        run: |
          cmake -S . -B build -G Ninja -DTACHEO_TESTS=ON -DTACHEO_CUDA=ON -DCMAKE_CXX_COMPILER=cl \
            -DCMAKE_TOOLCHAIN_FILE="$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
          cmake --build build
          ctest --test-dir build --output-on-failure
      - name: List the CUDA module in the R package's manifest
        run: |
          mkdir dist
          cp build/lib/tacheo/tacheo_cuda.dll r/inst/cuda-modules.csv dist
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME/tacheo_cuda.dll
          echo "mingw32-x86_64,$url,$(sha256sum dist/tacheo_cuda.dll | cut -d ' ' -f 1)" >>dist/cuda-modules.csv
      - uses: actions/upload-artifact@v4
        with:
          name: windows-cuda-module
          path: dist
