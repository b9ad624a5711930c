# shellcheck shell=bash
: "${root:?}"

# save_listing PATH: writes the code in the manual whose first line is a comment with that file's name.
save_listing() {
    sed -n "\\|^// ${1##*/}\$|,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/writing-a-backend.md" | grep '' >"$1"
}
