#!/usr/bin/env bash
# round_trip.sh BIN BACKEND PROGRAM [ARGUMENTS...]: runs a program of BIN under capture, then plays each device's capture
# on the backend. The frontend must accept again all that it once produced.
set -euo pipefail
bin=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

POLYGFX_LOG=error POLYGFX_CAPTURE=$scratch/case.pgfx "$bin/$3" "${@:4}"

played=0
failed=0
for capture in "$scratch"/*.pgfx; do
    if "$bin/polygfx" replay "$capture" --backend "$2" >/dev/null; then
        played=$((played + 1))
    else
        failed=$((failed + 1))
    fi
done
echo "$played captures played, $failed failed"
((failed == 0))
