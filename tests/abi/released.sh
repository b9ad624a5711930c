#!/usr/bin/env bash
# released.sh BUILD: what was built on each release's frozen headers works with today's library. Plugins by GCC and by
# Clang, in C and in C++, are open in one process at once, and a layer lies over one.
# shellcheck source=tests/abi/support.sh
source "$(dirname "$0")/support.sh"

save_listing mine.cpp

# build_on_sdk COMPILER SURFACE NAME: the manual's backend in C++.
build_on_sdk() {
    sed "s/\"mine\"/\"$3\"/" mine.cpp | "$1" -x c++ -std=c++20 -shared -fPIC -I"$2/include" - \
        -Wl,--version-script="$root/cmake/backend.map" -o "plugins/polygfx-backend-$3.so"
}

for release in "${releases[@]}"; do
    echo "$release"
    rm -rf plugins
    build_template gcc "$release" gcc-c
    build_template clang-19 "$release" clang-c
    build_on_sdk g++ "$release" gcc-cpp
    build_on_sdk clang++-19 "$release" clang-cpp
    backends=(gcc-c clang-c gcc-cpp clang-cpp)
    for name in "${backends[@]}"; do
        expect_output pgfx_backend_entry nm --dynamic --defined-only --just-symbols "plugins/polygfx-backend-$name.so"
    done

    build_program "$CC" "$release" "$root/tests/abi/program.c"
    expect_failure 'no backend named' ./program gcc-c
    expect_copies "${backends[@]}"

    # The layer changes the spaces in what is read, so the program's output shows that it ran.
    "$CC" -std=c99 -shared -fPIC -I"$release/include" "$root/tests/abi/underscore_layer.c" \
        -o plugins/polygfx-layer-underscore.so
    POLYGFX_BACKEND_PATH=plugins POLYGFX_LAYERS=underscore expect_output "gcc-cpp: one_two_....two_" ./program gcc-cpp

    if [[ -e $build/lib/polygfx-backend-software.so && -e $build/lib/libpolygfx-glsl.so ]]; then
        build_program clang-19 "$release" "$root/tests/support/triangle.c" -lpolygfx-glsl
        POLYGFX_BACKEND=software expect_triangle software ./triangle
        build_program "$CXX" "$release" "$root/tests/abi/squares.cpp" -std=c++20 -lpolygfx-glsl
        POLYGFX_BACKEND=software expect_output "0 1 4 9" ./squares
    fi
done
