#!/usr/bin/env bash
# compile_blocks.sh CC CXX FLAGS...: compiles every C and C++ block of the manual. A block that defines a function or a
# type stands at file scope, and any other is the body of a function. Either may use what context/PAGE.hpp (or .h, for
# C) declares, unless it has a `main`.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=tests/docs/blocks.sh
source "$here/blocks.sh"
compilers=([0]=$1 [1]=$2)
flags=("${@:3}")

is_at_file_scope() {
    grep -vE '^(if|for|while|switch|try|do)\b' <<<"$1" |
        grep -qE '^((class|struct|typedef|template|static|namespace)\b|PGFX_DEFINE|[A-Za-z][^=.[]*\) (try )?\{)'
}

# source_of PAGE LINE CONTEXT: a translation unit whose errors give the page's own lines.
source_of() {
    local text
    text=$(block_at "$1" "$2")
    grep '^#include' <<<"$text" || true
    if [[ -f $3 && $text != *'int main('* ]]; then
        printf '#include "%s"\n' "$3"
    fi
    local opening='void fragment(void) {' closing='}'
    if is_at_file_scope "$text"; then
        opening='' closing=''
    fi
    printf '%s\n#line %d "%s"\n%s\n%s\n' "$opening" "$(($2 + 1))" "$1" "${text//#include/\/\/}" "$closing"
}

# compile_page PAGE: prints a line for each block.
compile_page() {
    local context line status=0
    context=$here/context/$(basename "$1" .md)
    for line in $(block_starts "$1" c); do
        echo "$1:$line"
        source_of "$1" "$line" "$context.h" | "${compilers[0]}" -x c -std=c99 -Werror "${flags[@]}" -fsyntax-only - || status=1
    done
    for line in $(block_starts "$1" cpp); do
        echo "$1:$line"
        source_of "$1" "$line" "$context.hpp" | "${compilers[1]}" -x c++ -std=c++20 -Werror "${flags[@]}" -fsyntax-only - ||
            status=1
    done
    return "$status"
}

planted=$(mktemp --suffix=.md)
trap 'rm -f "$planted"' EXIT
for language in c cpp; do
    printf '%s\n' "\`\`\`$language" 'no_such_call();' '```' >"$planted"
    if compile_page "$planted" &>/dev/null; then
        echo "a wrong $language block was not noticed" >&2
        exit 1
    fi
done

status=0
for page in README.md docs/*.md examples/README.md plugins/*/README.md; do
    [[ ! -f $page ]] || compile_page "$page" || status=1
done
exit "$status"
