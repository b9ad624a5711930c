# shellcheck shell=bash
# What the tests that are scripts share. It makes an empty folder outside the checkout, $scratch, and works there.
set -euo pipefail
shopt -s inherit_errexit

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
root=$(readlink -f "$root")
# shellcheck source=tests/support/listing.sh
source "$root/tests/support/listing.sh"
scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset POLYGFX_BACKEND POLYGFX_BACKEND_PATH POLYGFX_LAYERS POLYGFX_CAPTURE LD_LIBRARY_PATH DESTDIR

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || fail "$*"$'\n'"$output"
}

# expect_output TEXT COMMAND...
expect_output() {
    local output
    output=$("${@:2}") || fail "${*:2}"
    [[ $output == "$1" ]] || fail "${*:2} printed"$'\n'"$output"$'\n'"and not"$'\n'"$1"
}

# expect_failure PATTERN COMMAND...: it fails, and its output matches the extended regular expression.
expect_failure() {
    local output
    if output=$("${@:2}" 2>&1); then
        fail "${*:2} should have failed"
    fi
    [[ $output =~ $1 ]] || fail "${*:2} failed without saying '$1':"$'\n'"$output"
}

# expect_triangle BACKEND COMMAND...: the command runs triangle.c on that backend. The long side passes through (8, 0)
# and (0, 4), so a pixel's centre is inside where x + 2y < 6.5.
expect_triangle() {
    expect_output "$1"$'\n#######.\n#####...\n###.....\n#.......' "${@:2}"
}
