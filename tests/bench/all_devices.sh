#!/usr/bin/env bash
# A directory on each device alone and then on all of them, with each device's share of the files.
# Usage: all_devices.sh PATH_TO_WEFT PHOTO [COUNT [CHAIN]]
# With only PoCL, POCL_DEVICES='pthread basic' makes two devices of unequal speed.
set -euo pipefail

weft=$(realpath "$1")
photo=$(realpath "$2")
count=${3:-100}
chain=${4:-'median radius=3 | gaussian_blur sigma=2 | resize scale=0.5'}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir in
for i in $(seq "$count"); do
    cp "$photo" "in/$i.${photo##*.}"
done

devices=$("$weft" devices --json | grep -o '"index"' | wc -l)
for device in $(seq 0 $((devices - 1))) all; do
    run=("$weft" run -e "$chain" --device "$device" --overwrite --quiet -o out)
    "${run[@]}" "$photo"
    /usr/bin/time -o times -f %e "${run[@]}" in --report report.jsonl
    awk -v device="$device" -v count="$count" '{
        printf "--device %-3s %7.2f s %7.1f files/s\n", device, $1, count / $1 }' times
    sed -n 's/.*"device": *"\([^"]*\)".*/\1/p' report.jsonl | sort | uniq -c |
        awk -v count="$count" '{ share = 100 * $1 / count; $1 = ""; printf "%16.0f %%%s\n", share, $0 }'
done
