#!/usr/bin/env bash
# kit.sh BUILD: follows docs/writing-a-backend.md in an empty folder.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

install_and_move "$scratch/kit" libpolygfx-backend-dev
install_and_move "$scratch/tools" libpolygfx1 libpolygfx-glsl1 polygfx-tools

# The template needs nothing but the ABI's headers.
cp -r kit/share/polygfx/template mine
sed -i 's/set(name template)/set(name mine)/' mine/CMakeLists.txt
build_project mine mine/build -DCMAKE_PREFIX_PATH="$scratch/kit"
tools/bin/polygfx conformance --backend mine/build/polygfx-backend-mine.so --no-skips \
    --filter 'buffer/*,texture/*'

# Installed, it lies where that polygfx finds it by name.
quietly cmake --install mine/build
cp -r tools/. kit
quietly kit/bin/polygfx conformance --backend mine --filter buffer/reads_any_range

# The shader library, with each of its headers on its own.
install_and_move "$scratch/shader" libpolygfx-backend-dev libpolygfx-shader-dev
mkdir listings
save_listing listings/mine.cpp
save_listing listings/print_ir.cpp
cat >listings/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(listings LANGUAGES CXX)
find_package(polygfx 1.0 REQUIRED COMPONENTS backend-abi shader)
polygfx_add_plugin(backend mine mine.cpp)
target_sources(polygfx-backend-mine PRIVATE print_ir.cpp) # The archives must suit a shared object too.
target_link_libraries(polygfx-backend-mine PRIVATE polygfx::shader)
add_executable(print_ir print_ir.cpp)
target_link_libraries(print_ir PRIVATE polygfx::shader)
END
build_project listings listings/build -DCMAKE_PREFIX_PATH="$scratch/shader"
expect_output pgfx_backend_entry nm --dynamic --defined-only --just-symbols listings/build/polygfx-backend-mine.so
quietly tools/bin/polygfx conformance --backend listings/build/polygfx-backend-mine.so --no-skips --filter 'buffer/*'
quietly glslangValidator -V "$root/examples/triangle/triangle.vert" -o triangle.spv
[[ $(listings/build/print_ir <triangle.spv) == *position* ]] || fail "the IR of a vertex shader stores no position"
find shader/include/polygfx/shader -name '*.hpp' -exec "$CXX" -std=c++20 -fsyntax-only -Ishader/include -x c++ {} +
