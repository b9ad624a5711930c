# shellcheck shell=bash
# What the ABI's scripts share. The first argument of each is the build folder.
# shellcheck source=tests/support/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/checks.sh"
# shellcheck source=tests/abi/surface.sh
source "$root/tests/abi/surface.sh"

build=$1
releases=("$root"/tests/abi/releases/*)
[[ -f ${releases[0]}/pins.txt ]] || fail "no ABI has been frozen"

# build_template COMPILER SURFACE NAME: plugins/template, as the backend NAME in $scratch/plugins.
build_template() {
    mkdir -p "$scratch/plugins"
    "$1" -std=c99 -shared -fPIC -fvisibility=hidden -I"$2/include" -DBACKEND_NAME="\"$3\"" "$root"/plugins/template/*.c \
        -o "$scratch/plugins/polygfx-backend-$3.so"
}

# build_program COMPILER SURFACE SOURCE ARGUMENTS...: on those headers and today's library, named for the source.
build_program() {
    "$1" -I"$2/include" "${@:3}" -o "$(basename "${3%.*}")" -L"$build/lib" -Wl,-rpath,"$build/lib" -lpolygfx
}

# expect_copies BACKENDS...: ./program opens them all at once, and each moves its bytes rightly.
expect_copies() {
    POLYGFX_BACKEND_PATH="$scratch/absent:$scratch/plugins" expect_output "$(printf '%s: one two ....two \n' "$@")" \
        ./program "$@"
}
