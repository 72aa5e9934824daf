#!/usr/bin/env bash
# fresh.sh FILE COMMAND...: fails unless FILE is what COMMAND prints.
set -euo pipefail

if ! "${@:2}" | diff -u "$1" -; then
    echo "$1 is stale: run ./dev docs"
    exit 1
fi
