# shellcheck shell=bash
# Describes the ABI, from the headers alone, for scripts/freeze-abi and the tests. It needs $root. A surface is a folder:
#
#   include/      the headers
#   pins.txt      each size, offset, value, type and symbol in them
#   LIBRARY.abi   libabigail's description of each library
#   LIBRARY.map   its version script, and
#   LIBRARY.so    its stand-in; a release keeps neither

: "${root:?}"
libraries=(libpolygfx libpolygfx-glsl)

# gather_surface FOLDER: today's headers and version scripts. The static libraries have no ABI, and are not among them.
gather_surface() {
    mkdir -p "$1/include"
    cp -r "$root"/{backend-abi,frontend,shader/glsl,plugins/mock}/include/. "$1/include"
    cp "$root/frontend/exports.map" "$1/libpolygfx.map"
    cp "$root/shader/glsl/exports.map" "$1/libpolygfx-glsl.map"
}

# surface_version FOLDER: such as 1.0.
surface_version() {
    sed -nE 's/^#define PGFX_ABI_VERSION PGFX_MAKE_VERSION\(([0-9]+)U, ([0-9]+)U\)$/\1.\2/p' "$1/include/polygfx/base.h"
}

# Today's error ids, each with its code.
list_errors() {
    sed -nE 's/^ *X\((\w+), (\w+),.*/\1 \2/p' "$root/frontend/src/core/error_table.hpp" | LC_ALL=C sort
}

# gather_sources FOLDER: a user each of the C++ header, the immediate layer, the SDK and the shader library.
gather_sources() {
    local listing
    mkdir -p "$1/common"
    cp "$root"/{tests/abi/squares.cpp,examples/immediate/spinning_cube.cpp} "$1"
    cp "$root/examples/common/picture.h" "$1/common"
    for listing in mine.cpp print_ir.cpp; do
        save_listing "$1/$listing"
    done
}

# The rest of the describing happens in the surface's folder.

# The C headers, but for sdk.h, whose helpers never cross the ABI.
abi_headers() {
    find include/polygfx -maxdepth 1 -name '*.h' ! -name sdk.h | LC_ALL=C sort
}

include_abi_headers() {
    abi_headers | sed -E 's|include/(.*)|#include <\1>|'
}

# build_stand_in LIBRARY: it has the library's declarations, version script and soname, and empty functions. That gives
# libabigail the types in a moment, where the library itself would have to be built again with -g. It is C++ because
# only there are the enums types of their own.
build_stand_in() {
    local names='pgfx_(?!glsl_|\w+_entry\()'
    [[ $1 == libpolygfx ]] || names=pgfx_glsl_
    {
        include_abi_headers
        abi_headers | xargs grep -Pzoh "\\nPGFX_EXPORT [^(;]*\\b$names\\w+\\([^;]*" | sed -z 's/$/ { __builtin_trap(); }/' |
            tr -d '\0'
    } | g++ -x c++ -std=c++20 -g -shared -fPIC -Iinclude - -o "$1.so" \
        -Wl,--version-script="$1.map" -Wl,-soname="$1.so.$(surface_version . | cut -d . -f 1)"
}

# A program that prints the pins. Clang's syntax tree and macro table name them, so none can be forgotten.
write_pin_printer() {
    include_abi_headers
    cat <<'END'
#include <stdio.h>
#define ROW(key, ...) printf("row %s.%s %s\n", table, #key, #__VA_ARGS__);
int main(void) {
    const char* table;
END
    include_abi_headers | clang-19 -x c -Iinclude -fsyntax-only -Xclang -ast-dump=json - |
        jq --raw-output --from-file "$root/tests/abi/pin_declarations.jq"
    include_abi_headers | clang-19 -x c -Iinclude -E -dM - | LC_ALL=C sort |
        jq --raw-output --raw-input --from-file "$root/tests/abi/pin_macros.jq"
    echo '}'
}

# print_pins COMPILER ARGUMENTS...: as that compiler lays the headers out.
print_pins() {
    "$@" -Iinclude pin_printer.c -o pin_printer
    ./pin_printer
    nm --dynamic --defined-only "${libraries[@]/%/.so}" | awk '$2 == "T" { sub("@+", " ", $3); print "symbol", $3 }' |
        LC_ALL=C sort
}

# describe_surface FOLDER: adds the stand-ins, the pins and libabigail's descriptions to the headers.
describe_surface() (
    cd "$1" || exit
    for library in "${libraries[@]}"; do
        build_stand_in "$library"
        abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture --no-elf-needed \
            --drop-undefined-syms --type-id-style hash --out-file "$library.abi" "$library.so"
    done
    write_pin_printer >pin_printer.c
    print_pins gcc -x c >pins.txt
)

# compare_pins RELEASE SURFACE: under one version nothing may differ; under a later one, only what growth.awk allows.
# The names of the structs that have grown go in SURFACE/grown.txt.
compare_pins() {
    : >"$2/grown.txt"
    if [[ $(surface_version "$1") != "$(surface_version "$2")" ]]; then
        awk -v grown_file="$2/grown.txt" -f "$root/tests/abi/growth.awk" "$1/pins.txt" "$2/pins.txt"
    elif ! diff --label released --label today --unified=0 "$1/pins.txt" "$2/pins.txt"; then
        echo "The ABI differs from release $(surface_version "$1"), and has its version still. See docs/abi.md."
        return 1
    fi
}

# compare_libraries RELEASE SURFACE: abidiff. Its own rule for structs that grow at the end would also pass a field that
# has moved, so it is told to pass over just those whose growth compare_pins has checked.
compare_libraries() {
    local library
    sed 's/.*/[suppress_type]\n  name = &/' "$2/grown.txt" >"$2/grown.suppressions"
    for library in "${libraries[@]}"; do
        abidiff --no-default-suppression --suppressions "$2/grown.suppressions" --no-added-syms --no-architecture \
            --leaf-changes-only "$1/$library.abi" "$2/$library.abi" || return
    done
}
