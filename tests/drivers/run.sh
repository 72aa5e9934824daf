#!/usr/bin/env bash
# Runs the reference tests and a many-worker batch on the system's driver and on each one that
# install.sh installed, and prints the table of docs/devices.md. It builds and downloads nothing.
# shellcheck disable=SC2317 # run_step calls the functions that look unreachable
set -euo pipefail

print_usage() {
    cat >&2 <<'END'
Usage: run.sh BUILD_DIRECTORY DRIVERS_DIRECTORY PHOTO_DIRECTORY [DRIVER...]

BUILD_DIRECTORY has weft, tests/unit.{frames,concurrent_launches,signal_handlers} and
tests/reference/reference.{filters,graphs}. A DRIVER is 'system' or a subdirectory of
DRIVERS_DIRECTORY; the default is all of them. Logs and caches go to BUILD_DIRECTORY/driver-results.

  WEFT_DRIVER_FILTERS   the filters to test, separated by spaces (all of them, and random graphs)
  WEFT_DRIVER_RUNS      how often each batch runs (5)
END
    exit 2
}

(($# >= 3)) || print_usage
build_directory=$(realpath "$1") drivers_directory=$(realpath -m "$2") photo_directory=$3
shift 3
drivers=("$@")
if ((${#drivers[@]} == 0)); then
    drivers=(system)
    for vendors in "$drivers_directory"/*/vendors; do
        [[ ! -d $vendors ]] || drivers+=("$(basename "${vendors%/vendors}")")
    done
fi
weft=$build_directory/weft results_directory=$build_directory/driver-results
run_count=${WEFT_DRIVER_RUNS:-5} core_count=$(nproc)

select_driver() {
    export WEFT_DEVICE=cpu POCL_WORK_GROUP_SPECIALIZATION=0
    export WEFT_CACHE_DIR=$results_directory/$1/weft POCL_CACHE_DIR=$results_directory/$1/pocl
    export LP_CL=1 RUSTICL_ENABLE=llvmpipe # rusticl hides its CPU device without these
    [[ $1 == system ]] || export OCL_ICD_VENDORS=$drivers_directory/$1/vendors
}

# Prints the platform and the driver version of the first CPU device.
describe_driver() {
    "$weft" devices | awk '
        /^[0-9]/ { is_cpu = /\(cpu/ }
        is_cpu && $1 == "platform" { sub(/^ *platform */, ""); platform = $0 }
        is_cpu && $1 == "driver" && !printed++ { print platform, $2 }'
}

# Prints one test program and its arguments a line.
list_test_commands() {
    local filter part
    printf './unit.%s\n' frames concurrent_launches signal_handlers # these depend on the driver
    if [[ -n ${WEFT_DRIVER_FILTERS:-} ]]; then
        for filter in $WEFT_DRIVER_FILTERS; do echo "reference/reference.filters $filter"; done
        return
    fi
    echo reference/reference.graphs
    for ((part = 0; part < 16; part++)); do echo "reference/reference.filters $part 16"; done
}

run_tests() {
    cd "$build_directory/tests"
    # shellcheck disable=SC2016 # the inner shell expands it; xargs would stop at a crash
    list_test_commands | xargs -P "$core_count" -L 1 sh -c '"$@" || exit 1' sh
}

# run_step LOG_PATH COMMAND...: prints the step's cell of the table.
run_step() {
    local log=$1 start=$SECONDS
    shift
    if ("$@") >"$log" 2>&1; then
        echo "Passed in $((SECONDS - start)) s"
    else
        echo "FAILED: see $log"
        return 1
    fi
}

# Prints the driver's row. A driver that the known-answer test rejects is not a failure of weft.
test_driver() {
    local directory=$results_directory/$1 description reference batch status=0
    select_driver "$1"
    mkdir -p "$directory"
    description=$(describe_driver) || true
    if ! "$weft" compile -e invert --pixel-format rgb8 >"$directory/open.log" 2>&1; then
        if grep -q 'failed the known-answer test' "$directory/open.log"; then
            echo "| $description | Failed, so weft does not use it | Not run | Not run |"
            return
        fi
        echo "| ${description:-$1} | FAILED: see $directory/open.log | Not run | Not run |"
        return 1
    fi
    reference=$(run_step "$directory/reference.log" run_tests) || status=1
    batch=$(run_step "$directory/batch.log" "$(dirname "$0")/stress.sh" "$weft" \
        "$photo_directory" "$run_count") || status=1
    echo "| $description | Passed | $reference | $batch |"
    return "$status"
}

echo "| Driver | Known-answer test | Reference and unit tests | Batches with 16 workers |"
echo '|---|---|---|---|'
exit_status=0
for driver in "${drivers[@]}"; do
    (test_driver "$driver") || exit_status=1
done
exit "$exit_status"
