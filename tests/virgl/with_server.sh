#!/usr/bin/env bash
# with_server.sh COMMAND...: runs it with POLYGFX_BACKEND naming a vtest server of its own.
set -euo pipefail
folder=$(mktemp -d)
virgl_test_server --use-egl-surfaceless --socket-path="$folder/socket" >"$folder/log" 2>&1 &
server=$!
trap 'kill "$server"; rm -r "$folder"' EXIT
until [[ -S $folder/socket ]]; do
    kill -0 "$server" || { cat "$folder/log" >&2 && exit 1; }
    sleep 0.05
done
VTEST_SOCKET_NAME=$folder/socket POLYGFX_BACKEND=virgl:transport=vtest "$@"
