#!/usr/bin/env bash
# captured.sh COMMAND...: it succeeds while it is captured, and leaves a capture.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

POLYGFX_CAPTURE=$scratch/run.pgfx "$@"
[[ -s $scratch/run.pgfx ]]
