# shellcheck shell=bash
# What the tests of packaging share. The first argument of each is the build folder.
# shellcheck source=tests/support/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/checks.sh"

build=$1
shift

# install_and_move FOLDER [COMPONENTS...]: installs all or some of polygfx somewhere else, then moves it to the folder.
install_and_move() {
    local component
    (($# > 1)) || quietly cmake --install "$build" --prefix "$scratch/first"
    for component in "${@:2}"; do
        quietly cmake --install "$build" --prefix "$scratch/first" --component "$component"
    done
    mv "$scratch/first" "$1"
}

# build_project SOURCE BUILD CMAKE_ARGUMENTS...
build_project() {
    quietly cmake -G Ninja -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2"
}

# expect_model POLYGFX: that command draws the model as the one in the build folder does, from its own backends and layers.
expect_model() {
    local tree
    tree=$(dirname "$(dirname "$1")")
    cp "$root/tests/package/tetrahedron.gltf" .
    quietly "$build/bin/polygfx" render tetrahedron.gltf --size 128x128 --backend software -o expected.png
    "$1" render tetrahedron.gltf --size 128x128 --backend software -o model.png --json >report.json
    expect_output 4 jq .triangles report.json
    cmp expected.png model.png
    POLYGFX_CAPTURE=model.pgfx quietly "$1" render tetrahedron.gltf --size 128x128 --backend software:isolate=1 \
        -o through_layers.png
    cmp expected.png through_layers.png
    [[ -s model.pgfx ]] || fail "nothing was captured"
    expect_failure "$tree/" "$1" render --backend nonesuch -o nothing.png
}
