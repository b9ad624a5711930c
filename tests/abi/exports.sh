#!/usr/bin/env bash
# exports.sh LIBRARY_FOLDER: each library exports exactly what its headers declare, and each plugin its entry point.
set -euo pipefail
libraries=$1

declared() {
    grep -hoP '^PGFX_EXPORT [^(]*\b\Kpgfx_\w+(?=\()' "$@" | sort
}

# check LIBRARY HEADERS...
check() {
    local exported
    echo "$1"
    exported=$(nm --dynamic --defined-only --just-symbols "$1" | sort)
    diff --label declared --label exported --unified=0 <(declared "${@:2}") - <<<"$exported"
}

check "$libraries/libpolygfx.so" frontend/include/polygfx/*.h
if [[ -e $libraries/libpolygfx-glsl.so ]]; then
    check "$libraries/libpolygfx-glsl.so" shader/glsl/include/polygfx/glsl.h
fi
shopt -s nullglob
for plugin in "$libraries"/polygfx-{backend,layer}-*.so; do
    kind=${plugin##*/polygfx-}
    check "$plugin" "backend-abi/include/polygfx/${kind%%-*}.h"
    if [[ $(ldd "$plugin") == *libpolygfx.so* ]]; then
        echo "$plugin links the frontend"
        exit 1
    fi
done
