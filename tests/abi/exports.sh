#!/usr/bin/env bash
# exports.sh LIBRARY_FOLDER: each library exports exactly what its headers declare, and each plugin its entry point.
set -euo pipefail
libraries=$1
cd "$(dirname "$0")/../.."

declared() {
    grep -hoP '^PGFX_EXPORT [^(]*\b\Kpgfx_\w+(?=\()' "$@" | sort
}

# check LIBRARY HEADERS...
check() {
    local exported
    echo "$1"
    exported=$(nm --dynamic --defined-only --without-symbol-versions "$1" |
        awk '!($2 == "A" && $3 ~ /^POLYGFX_/) { print $3 }' | sort) # Less the names of the versions.
    diff --label declared --label exported --unified=0 <(declared "${@:2}") - <<<"$exported"
}

check "$libraries/libpolygfx.so" frontend/include/polygfx/*.h
if [[ -e $libraries/libpolygfx-glsl.so ]]; then
    check "$libraries/libpolygfx-glsl.so" shader/glsl/include/polygfx/glsl.h
fi
for plugin in "$libraries"/polygfx-{backend,layer,present}-*.so; do
    [[ -e $plugin ]] || continue
    kind=$(basename "$plugin" | cut -d - -f 2)
    check "$plugin" "$(find backend-abi plugins -path "*/include/polygfx/$kind.h")"
    if [[ $(ldd "$plugin") == *libpolygfx.so* ]]; then
        echo "$plugin links the frontend"
        exit 1
    fi
done
