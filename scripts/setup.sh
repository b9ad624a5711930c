# shellcheck shell=bash
# Installing and building, for the scripts that source this file. It writes to standard error only, and leaves the
# working directory and standard input alone.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

say() {
    printf 'polygfx: %s\n' "$*" >&2
}

fail() {
    say "$@"
    exit 1
}

# package_lines GROUPS...: "PACKAGE DESCRIPTION" for each package of these groups.
package_lines() {
    local group line
    while read -r group line; do
        if [[ " $* " == *" $group "* ]]; then
            printf '%s\n' "$line"
        fi
    done <"$root/scripts/packages.txt"
}

is_debian() {
    grep -qsx 'ID=debian' /etc/os-release && command -v apt-get >/dev/null
}

# missing_packages PACKAGES...: those that are not installed.
missing_packages() {
    local installed package
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || printf '%s\n' "$package"
    done
}

apt_install() {
    local as_root=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install $*"
        as_root=(sudo)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    say "installing $*"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update </dev/null >&2 || say "the package lists could not all be updated"
    "${apt[@]}" install --yes --no-install-recommends "$@" </dev/null >&2 || fail "could not install $*"
}

# install_packages GROUPS...: on Debian, installs what is missing. Elsewhere it says what is needed, until the build
# has been configured.
install_packages() {
    local packages missing
    if is_debian; then
        mapfile -t packages < <(package_lines "$@" | cut -d ' ' -f 1)
        mapfile -t missing < <(missing_packages "${packages[@]}")
        if ((${#missing[@]} > 0)); then
            apt_install "${missing[@]}"
            # A backend that was left out for want of a package can now be built.
            rm -f "$root/build/build.ninja"
        fi
    elif [[ ! -f $root/build/build.ninja ]]; then
        say "this is not Debian, so nothing is installed for you. Install your distribution's packages for these:"
        package_lines "$@" | sed 's/^/    /' >&2
    fi
}

# build PRESET FOLDER TARGETS...: silent if there is nothing to do. Scripts that run at once take turns.
build() (
    local preset=$1 folder=$root/$2
    shift 2
    exec </dev/null >&2
    mkdir -p "$folder"
    exec 9>"$folder/.lock"
    flock 9
    if [[ ! -f $folder/build.ninja ]]; then
        cmake -S "$root" --preset "$preset" || fail "CMake could not configure the build; scripts/packages.txt lists what it needs"
    fi
    if [[ $(ninja -C "$folder" -n "$@" 2>&1) != *"no work to do"* ]]; then
        ninja -C "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" || fail "the build failed"
    fi
)
