#!/usr/bin/env bash
# pkg_config.sh BUILD BACKENDS...: pkg-config alone builds a C program that draws on each backend, a C++ program on the
# immediate layer, and a plugin.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

install_and_move "$scratch/tree"
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/tree" -name polygfx.pc)")
export PKG_CONFIG_PATH

# compile COMPILER MODULES ARGUMENTS...
compile() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs "$2")
    "$1" "${@:3}" "${flags[@]}" -Wl,-rpath,"$(pkg-config --variable=libdir polygfx)"
}

compile "$CC" "polygfx polygfx-glsl" "$root/tests/support/triangle.c" -o triangle
for backend; do
    POLYGFX_BACKEND=$backend expect_triangle "${backend%%:*}" ./triangle
done

compile "$CXX" polygfx-immediate -std=c++20 "$root/tests/package/found/immediate.cpp" -o immediate
POLYGFX_BACKEND=software expect_output "255 0 255 255" ./immediate

compile "$CC" polygfx-backend-abi -shared -fPIC -DBACKEND_NAME='"mine"' tree/share/polygfx/template/*.c \
    -o "$(pkg-config --variable=plugindir polygfx-backend-abi)/polygfx-backend-mine.so"
quietly tree/bin/polygfx conformance --backend mine --filter buffer/reads_any_range

save_listing print_ir.cpp
compile "$CXX" polygfx-shader -std=c++20 print_ir.cpp -o print_ir
