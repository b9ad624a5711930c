#!/usr/bin/env bash
# plugin_apart.sh CC PROGRAM: a plugin in plain C, built after the program with nothing but the ABI's headers, is found
# through POLYGFX_BACKEND_PATH and works.
set -euo pipefail
cc=$1 program=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
folder="$scratch/my plugins"
mkdir "$folder"

"$cc" -std=c99 -Wall -Wextra -Wpedantic -Werror -shared -fPIC -Ibackend-abi/include tests/abi/plain_backend.c \
    -o "$folder/polygfx-backend-plain.so"
cd "$folder"

if refusal=$(POLYGFX_BACKEND_PATH='' "$program" 2>&1) || [[ $refusal != *'no backend named'* ]]; then
    echo "without the variable the plugin must be unknown, but the program said: $refusal"
    exit 1
fi
diff <(echo "plain: one two ....two ") <(POLYGFX_BACKEND_PATH="$scratch/absent:$folder" "$program")
