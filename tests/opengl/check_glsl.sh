#!/usr/bin/env bash
# check_glsl.sh COMMAND...: runs it, and gives every shader that it hands to Mesa to glslang, which forgives less.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
MESA_SHADER_DUMP_PATH=$folder "$@"

declare -A endings=([VS]=vert [TC]=tesc [TE]=tese [FS]=frag [CS]=comp)
shopt -s nullglob
shaders=()
for file in "$folder"/*.glsl; do
    name=${file##*/}
    shaders+=("$file.${endings[${name:0:2}]}")
    mv "$file" "${shaders[-1]}"
done
if ((${#shaders[@]} == 0)); then
    echo "Mesa was given no shader" >&2
    exit 1
fi
if ! glslangValidator "${shaders[@]}" >"$folder/log"; then
    trap - EXIT # The log names files in the folder.
    grep --before-context 1 ERROR "$folder/log" >&2
    exit 1
fi
echo "glslang accepts all ${#shaders[@]} shaders"
