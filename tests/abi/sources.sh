#!/usr/bin/env bash
# sources.sh BUILD: what was written against each release compiles on today's headers, and its error ids still hold.
# shellcheck source=tests/abi/support.sh
source "$(dirname "$0")/support.sh"

includes=("-I$root"/{backend-abi,frontend,frontend/immediate,shader/glsl,shader/reflect,shader/robust}/include
    "-I$build/shader/include")

for release in "${releases[@]}"; do
    "$CXX" -std=c++20 -fsyntax-only "${includes[@]}" "$release"/sources/*.cpp
    grep -qx 'stale_handle INVALID_ARGUMENT' "$release/errors.txt" || fail "$release has no list of errors"
    gone=$(list_errors | LC_ALL=C comm -13 - "$release/errors.txt")
    [[ -z $gone ]] || fail "these errors have gone, or have another code: $gone"
done
