#!/usr/bin/env bash
# getting_started.sh CXX FLAGS...: builds the program of docs/getting-started.md, which must print what the page says.
set -euo pipefail
# shellcheck source=tests/docs/blocks.sh
source "$(dirname "${BASH_SOURCE[0]}")/blocks.sh"
page=docs/getting-started.md
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export POLYGFX_BACKEND=software

block_at "$page" "$(block_starts "$page" cpp)" >"$folder/first.cpp"
"$1" -std=c++20 "$folder/first.cpp" "${@:2}" -o "$folder/first"
diff <("$folder/first") <(block_at "$page" "$(block_starts "$page" console)" | sed '1d; s/^vulkan/software/')

sed 's/pass.draw(3)/pass.draw(4)/' "$folder/first.cpp" >"$folder/wrong.cpp"
"$1" -std=c++20 "$folder/wrong.cpp" "${@:2}" -o "$folder/wrong"
diff <("$folder/wrong" 2>&1) <(block_at "$page" "$(block_starts "$page" text)")
