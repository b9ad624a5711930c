#!/usr/bin/env bash
# debian.sh BUILD: the Debian packages hold every installed file, need what they should, and render once unpacked.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages"

# needs PACKAGE: the packages that it depends on, directly or through ours, one a line.
needs() {
    local name
    for name in $(dpkg-deb --field packages/"$1"_*.deb Depends | sed -E 's/\([^)]*\)//g; s/[,|]/ /g'); do
        echo "$name"
        [[ $name != *polygfx* ]] || needs "$name"
    done
}

# unpack FOLDER PACKAGES...: with those of ours that they need.
unpack() {
    local package name
    for name in $(for package in "${@:2}"; do echo "$package" && needs "$package"; done | grep polygfx | sort -u); do
        dpkg-deb --extract packages/"$name"_*.deb "$1"
    done
}

# expect_needs PACKAGE WANTED UNWANTED: each word of the one is a dependency, and none matches the other.
expect_needs() {
    local all name
    compgen -G "packages/$1_*.deb" >/dev/null || return 0 # The build left it out.
    all=$(needs "$1")
    for name in $2; do
        grep -qx "$name" <<<"$all" || fail "$1 does not depend on $name"
    done
    if grep -E "$3" <<<"$all"; then
        fail "$1 must not depend on the above"
    fi
}

heavy='llvm|mesa|software|libx11|libxcb|wayland|glfw'
expect_needs libpolygfx1 "libc6 libstdc++6" "$heavy|vulkan|egl|drm"
expect_needs polygfx-backend-software libpolygfx1 'mesa|vulkan|egl|libx11|libxcb|wayland'
expect_needs polygfx-backend-opengl "libpolygfx1 libegl1" "$heavy|vulkan"
expect_needs polygfx-backend-vulkan "libpolygfx1 libvulkan1" "$heavy|egl"
expect_needs polygfx-backend-virgl libpolygfx1 "$heavy|egl|vulkan"
expect_needs polygfx-tools "libpolygfx1 libpolygfx-glsl1" "$heavy|-dev"
expect_needs libpolygfx-dev "libpolygfx1 libpolygfx-glsl1 libpolygfx-backend-dev" "$heavy"
expect_output "libpolygfx 1 libpolygfx1 (>= $(dpkg-deb --field packages/libpolygfx1_*.deb Version))" \
    dpkg-deb --info packages/libpolygfx1_*.deb shlibs

# Each installed file is in exactly one package, and what only a compiler needs is in one for development.
install_and_move "$scratch/tree"
for package in packages/*.deb; do
    files=$(dpkg-deb --fsys-tarfile "$package" | tar --list | sed -n 's|^\./usr/\(.*[^/]\)$|\1|p')
    if [[ $package != *-dev_* ]] && grep -E '^include/|\.(a|pc|cmake)$' <<<"$files" >&2; then
        fail "$package holds the above"
    fi
    echo "$files"
done | sort >packaged.txt
find tree ! -type d -printf '%P\n' | sort | diff --label installed --label packaged --unified=0 - packaged.txt

unpack "$scratch/root" polygfx-tools polygfx-backend-software
expect_model "$scratch/root/usr/bin/polygfx"
