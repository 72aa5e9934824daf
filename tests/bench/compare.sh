#!/usr/bin/env bash
# Usage: compare.sh PHOTOS
# Installs current OpenCV, libvips and ImageMagick from conda-forge into build-bench/peers (or uses
# the prefix $WEFT_PEERS), and times weft beside them: in memory, on directories and, if there is an
# NVIDIA GPU, beside NPP. PHOTOS is a directory with a few JPEGs of about 12 megapixels.
set -euo pipefail
(($# == 1)) || { sed -n '2,5s/^# //p' "$0" >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
build=$here/../../build-bench
peers=${WEFT_PEERS:-$build/peers}
photos=("$1"/*.jpg)

if [[ ! -d $peers ]]; then
    command -v micromamba >/dev/null || { echo "compare.sh needs micromamba" >&2; exit 2; }
    micromamba create -y -q -p "$peers" -c conda-forge 'libopencv=4.*=headless*' libvips imagemagick glib
fi
[[ -d $build/venv ]] || python3 -m venv "$build/venv"
"$build/venv/bin/pip" install -q opencv-python-headless pillow
cmake -S "$here/../.." -B "$build" -DWEFT_BUILD_TESTS=ON -DWEFT_PEERS="$peers" >/dev/null
cmake --build "$build" --parallel "$(nproc)" --target weft_cli bench.peers bench.directory_peer >/dev/null

in_memory() {
    WEFT_DEVICE=cpu "$build/tests/bench/peers/bench.peers" "${photos[0]}" "$@"
}
in_memory --workloads="$here/workloads"
in_memory --size=4000x3000
in_memory --size=1152x864
"$build/venv/bin/python" "$here/directories/compare.py" "$build/weft" "$1" "$here/workloads" \
    --compiled "$build/tests/bench/directories/bench.directory_peer" --magick "$peers/bin/mogrify"
if nvidia-smi &>/dev/null; then
    "$build/venv/bin/python" "$here/peers/on_gpu.py" "$build/weft"
fi
