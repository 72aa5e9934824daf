#!/usr/bin/env bash
# Usage: stress.sh WEFT PHOTO_DIRECTORY RUN_COUNT
# Runs the pipelines web and enhance RUN_COUNT times each over 30 photos, with more workers and
# driver threads than cores, so that launches overlap. Every run must succeed and write the same
# files as a run with one worker. The photos are links to the JPEG files in PHOTO_DIRECTORY.
# OCL_ICD_VENDORS selects the driver.
set -euo pipefail

if (($# != 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $0 WEFT PHOTO_DIRECTORY RUN_COUNT" >&2
    exit 2
fi
weft=$1 run_count=$3 photo_count=30
mapfile -d '' photos < <(find -L "$(realpath "$2")" -type f -iregex '.*\.jpe?g' -print0 | sort -z)
if ((${#photos[@]} == 0)); then
    echo "stress.sh: '$2' has no JPEG file" >&2
    exit 2
fi

temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
mkdir "$temporary/input"
for ((i = 0; i < photo_count; i++)); do
    ln -s "${photos[i % ${#photos[@]}]}" "$temporary/input/$i.jpg"
done

# run_batch PIPELINE JOB_COUNT OUTPUT_NAME
run_batch() {
    rm -rf "${temporary:?}/$3"
    POCL_MAX_PTHREAD_COUNT=64 timeout 600 "$weft" run "$1" "$temporary"/input/* \
        --output "$temporary/$3/" --jobs "$2" --device cpu --quiet
}

exit_status=0
for pipeline in web enhance; do
    run_batch "$pipeline" 1 expected
    passed_count=0
    for ((run = 0; run < run_count; run++)); do
        if run_batch "$pipeline" 16 actual && diff -rq "$temporary"/{expected,actual} >&2; then
            ((++passed_count))
        fi
    done
    echo "$pipeline: $passed_count of $run_count runs passed"
    ((passed_count == run_count)) || exit_status=1
done
exit "$exit_status"
