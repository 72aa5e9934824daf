#!/usr/bin/env bash
# Large JPEGs in bounded memory: time and peak resident size from 30 to 300 megapixels, for weft
# under --max-memory 128M and for libvips. Usage: large_image.sh PATH_TO_WEFT PHOTO [WEFT_OPTION...]
# The libvips rows need bench.large_vips in tests/bench/peers beside weft (configure WEFT_PEERS).
set -euo pipefail

weft=$(realpath "$1")
photo=$(realpath "$2")
shift 2
vips=$(dirname "$weft")/tests/bench/peers/bench.large_vips
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The best of ROUNDS runs.
measure() {
    local label=$1 megapixels=$2
    shift 2
    for _ in $(seq "${ROUNDS:-3}"); do
        /usr/bin/time -o /dev/stdout -f '%e %U %S %M' "$@"
    done | sort -n | awk -v label="$label" -v megapixels="$megapixels" 'NR == 1 {
        printf "%-8s %3d MP %6.2f s %5.1f ms/MP %4.1f cores %5.0f MB\n",
            label, megapixels, $1, 1000 * $1 / megapixels, ($2 + $3) / $1, $4 * 1024 / 1e6 }'
}

filter=("$weft" run -e 'gaussian_blur sigma=2 | resize scale=0.7 | unsharp' --max-memory 128M
    --overwrite --quiet -o out.jpg "$@")

for size in 6000x5000 12000x10000 20000x15000; do
    width=${size%x*} height=${size#*x}
    "$weft" run -e "resize width=$width height=$height fit=fill" "$photo" -o large.jpg \
        --quality 85 --overwrite --quiet
    "${filter[@]}" large.jpg # compiles, and fills the file cache
    measure weft $((width * height / 1000000)) "${filter[@]}" large.jpg
    if [[ -x $vips ]]; then
        measure libvips $((width * height / 1000000)) "$vips" large.jpg peer.jpg
    fi
done
