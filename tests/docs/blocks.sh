# shellcheck shell=bash
# The fenced blocks of a Markdown page, for the scripts that source this file.

# block_starts PAGE LANGUAGE: the line number of each such block's opening fence.
block_starts() {
    { grep -nxF "\`\`\`$2" "$1" || true; } | cut -d : -f 1
}

# block_at PAGE LINE: the text of the block that opens there.
block_at() {
    tail -n "+$(($2 + 1))" "$1" | sed '/^```$/,$d'
}
