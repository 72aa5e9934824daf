#!/usr/bin/env bash
# Tests weft-slurm on a real Slurm, started here on loopback from a temporary directory. One task is
# killed midway; every file must still be filtered exactly once. Usage: run.sh PATH_TO_WEFT
set -euo pipefail

WEFT=$(realpath "$1")
script=$(realpath "$(dirname "$0")/../../apps/slurm/weft-slurm")
temp_directory=$(mktemp -d)
count=1500
daemons=()
export WEFT SLURM_CONF=$temp_directory/slurm.conf PATH=$PATH:/usr/sbin
export WEFT_CACHE_DIR=$temp_directory/cache POCL_CACHE_DIR=$temp_directory/pocl
cd "$temp_directory"

clean_up() {
    local status=$?
    ((status == 0)) || tail -n 15 ./*.log job*/*.log >&2 || true
    timeout 5 scancel --partition=test 2>/dev/null || true
    ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
    wait
    rm -rf "$temp_directory"
}
trap clean_up EXIT

wait_until() {
    local deadline=$((SECONDS + 180))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "timed out waiting for: $*" >&2 && return 1; }
        sleep 0.05
    done
}

assert_equal() {
    [[ $2 == "$3" ]] || { echo "$1: expected $3, got $2" >&2 && return 1; }
}

node_is_idle() {
    [[ $(sinfo --noheader --format=%t) == idle ]]
}

start_slurm() {
    local host port=$((20000 + RANDOM % 10000))
    host=$(hostname -s)
    chmod 755 .
    mkdir state spool
    cat >slurm.conf <<END
ClusterName=weft
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$temp_directory/munge.socket
StateSaveLocation=$temp_directory/state
SlurmdSpoolDir=$temp_directory/spool
SlurmctldPidFile=$temp_directory/slurmctld.pid
SlurmdPidFile=$temp_directory/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes=ALL Default=YES State=UP
END
    mungekey --create --keyfile=munge.key
    munged --foreground --force --key-file=munge.key --socket="$temp_directory/munge.socket" \
        --pid-file=munge.pid --seed-file=munge.seed 2>munged.log &
    daemons+=($!)
    wait_until test -S munge.socket
    slurmctld -D >slurmctld.log 2>&1 &
    daemons+=($!)
    slurmd -D >slurmd.log 2>&1 &
    daemons+=($!)
    wait_until node_is_idle
}

create_inputs() {
    mkdir "my photos"
    vips black black.v 400 300 --bands 3
    vips linear black.v gray.png 1 100 --uchar
    for ((i = 0; i < count; i++)); do
        echo "my photos/$i.png"
    done | xargs -d '\n' -n 500 sh -c 'tee "$@" <gray.png >/dev/null' sh
}

start_slurm
create_inputs
# In place, so that a file filtered twice would show.
"$script" 3 "job 1" --cpus-per-task=1 -- -e 'linear offset=0.0392157' "my photos" --in-place
wait_until grep -q '"ok"' "job 1/shard-1.1.jsonl"
array=$(squeue --noheader --states=running --format=%F | sort -n | head -n 1)
scancel "${array}_1"
wait_until test -e "job 1/report.jsonl"

report="job 1/report.jsonl"
assert_equal "work left for the retry" \
    "$(jq '.summary // empty | .ok > 0' "job 1/shard-1.2.jsonl")" true
assert_equal "retried shards" "$(cd "job 1" && echo ./*.2.jsonl)" ./shard-1.2.jsonl
assert_equal "reported inputs" \
    "$(jq -s 'map(.input // empty) | unique | length' "$report")" "$count"
assert_equal "summary" \
    "$(jq -c '.summary // empty | [.ok, .failed, .unfinished_shards]' "$report")" "[$count,0,0]"
assert_equal "files" "$(find "my photos" -type f -not -name .weft-journal | wc -l)" "$count"
assert_equal "distinct results" "$(md5sum "my photos"/* | cut -c 1-32 | sort -u | wc -l)" 1
assert_equal "level" "$(vips avg "my photos/0.png")" 110.000000
echo "Slurm: $count files were each filtered once, with one task killed and retried."
