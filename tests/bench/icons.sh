#!/usr/bin/env bash
# Many small files: halves 64x64 icons with weft and with libvips, both on every core, and shows how
# weft's time and memory grow with the count. Usage: icons.sh PATH_TO_WEFT [COUNT]
# VIPSTHUMBNAIL names another libvips, and TMPDIR the file system to measure on.
set -euo pipefail

weft=$(realpath "$1")
count=${2:-100000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

make_icons() {
    mkdir "$2"
    seq -f "$2/%.0f.$1" "$3" | xargs -n 500 sh -c "tee \"\$@\" <icon.$1 >/dev/null" sh
}

measure() {
    local label=$1 files=$2
    shift 2
    mkdir out
    /usr/bin/time -o times -f '%e %U %S %M' "$@"
    [[ $(find out -type f | wc -l) == "$files" ]]
    awk -v label="$label" -v files="$files" '{
        printf "%-13s %7d files %7.2f s %6.0f files/s %5.0f us CPU a file %5.0f MB\n",
            label, files, $1, files / $1, 1e6 * ($2 + $3) / files, $4 / 1024 }' times
    rm -r out
}

vips perlin noise.v 64 64 --cell-size 16 --uchar
vips falsecolour noise.v color.v
vips bandjoin "color.v noise.v" icon.png
vips copy color.v icon.jpg

shrink=("$weft" run -e 'resize width=32' --quiet)
for format in png jpg; do
    make_icons $format small_set $((count / 10))
    make_icons $format large_set "$count"
    "${shrink[@]}" "icon.$format" -o "warm.$format"
    measure "weft $format" $((count / 10)) "${shrink[@]}" small_set -o out
    measure "weft $format" "$count" "${shrink[@]}" large_set -o out
    # A small_set long-lived processes with one thread each is the fastest way to run libvips on these.
    find small_set -type f >list
    measure "libvips $format" $((count / 10)) xargs -a list -P "$(nproc)" -n $((count / 10 / $(nproc) + 1)) \
        env VIPS_CONCURRENCY=1 "${VIPSTHUMBNAIL:-vipsthumbnail}" --size 32 -o "$PWD/out/%s.$format"
    rm -r small_set large_set
done
