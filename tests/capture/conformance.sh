#!/usr/bin/env bash
# conformance.sh BIN [ARGUMENTS...]: runs the conformance suite on the software backend under capture, then plays each
# device's capture. The frontend must accept again all that it once produced.
set -euo pipefail
bin=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

POLYGFX_LOG=error POLYGFX_CAPTURE=$scratch/case.pgfx "$bin/polygfx-conformance" --backend software --pictures '' "${@:2}"

played=0
failed=0
for capture in "$scratch"/*.pgfx; do
    if "$bin/polygfx" replay "$capture" --backend software >/dev/null; then
        played=$((played + 1))
    else
        failed=$((failed + 1))
    fi
done
echo "$played captures played, $failed failed"
((failed == 0))
