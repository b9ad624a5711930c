#!/usr/bin/env bash
# find_package.sh BUILD HAS_IMGUI: projects in C and in C++ find a moved tree, and what is not there is refused by name.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"
components=immediate
(($1 == 0)) || components+=";imgui"
export POLYGFX_BACKEND=software

install_and_move "$scratch/moved tree"
project=$root/tests/package/found

build_project "$project" c -DCMAKE_PREFIX_PATH="$scratch/moved tree"
expect_triangle software c/triangle

build_project "$project" c++ -DCMAKE_PREFIX_PATH="$scratch/moved tree" -DCOMPONENTS="$components"
expect_output "255 0 255 255" c++/immediate
(($1 == 0)) || c++/imgui

expect_failure "component nonesuch is not installed" cmake c++ -DCOMPONENTS=nonesuch
