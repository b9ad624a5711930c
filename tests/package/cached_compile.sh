#!/usr/bin/env bash
# cached_compile.sh SOURCE COMPILER ARGUMENTS...: a compiler launcher for a copy of polygfx in SOURCE. ccache knows a
# file by its path from the working directory, so this compiles from SOURCE/build, as the checkout's own build does.
set -euo pipefail
source=$1
shift

command=()
previous=
for word; do
    [[ $previous == -o || $previous == -MF ]] && [[ $word != /* ]] && word=$PWD/$word
    command+=("$word")
    previous=$word
done
mkdir -p "$source/build"
cd "$source/build"
CCACHE_BASEDIR=$source exec ccache "${command[@]}"
