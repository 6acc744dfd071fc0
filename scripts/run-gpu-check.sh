#!/bin/sh
# Runs the GPU check from the directory that ./dev gpu-check made, wherever that has been copied.
set -e
here=$(cd "$(dirname "$0")" && pwd)
LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$here/bin/gpu-check"
echo
if command -v python3 >/dev/null; then python3 "$here/gpu_peers.py"; fi
