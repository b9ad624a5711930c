#!/usr/bin/env bash
# fetch_content.sh BUILD CMAKE_ARGUMENTS...: a project that fetches polygfx from a git URL builds its own program alone,
# and that program finds the one backend that was asked for.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

# The working tree as it is now, committed or not.
git=(git --git-dir="$scratch/polygfx.git" -c user.name=test -c user.email= -c commit.gpgsign=false)
quietly "${git[@]}" init --bare --initial-branch=main
quietly "${git[@]}" --work-tree="$root" add --all
quietly "${git[@]}" --work-tree="$root" commit --no-verify --message=Snapshot

settings=("$@" -DURL="file://$scratch/polygfx.git" -DPOLYGFX_BACKENDS=software -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
if command -v ccache >/dev/null; then
    launcher="$root/tests/package/cached_compile.sh;$scratch/app/_deps/polygfx-src"
    settings+=(-DCMAKE_C_COMPILER_LAUNCHER="$launcher" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher")
fi
quietly cmake -G Ninja -S "$root/tests/package/fetched" -B app "${settings[@]}"
quietly cmake --build app --target triangle --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
expect_triangle software app/triangle
POLYGFX_BACKEND=software:isolate=1 expect_triangle software app/triangle

command=$(jq --raw-output '.[] | select(.file | endswith("support/triangle.c")) | .command' app/compile_commands.json)
[[ $command == *' -I'* && $command != *' -W'* && $command != *' -f'* ]] || fail "our flags reach the program: $command"
[[ ! -e app/CPackConfig.cmake ]] || fail "polygfx has set up the parent's packaging"

expect_failure 'names "direct3d"' cmake app -DPOLYGFX_BACKENDS=direct3d
