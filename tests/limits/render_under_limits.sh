#!/usr/bin/env bash
# render_under_limits.sh POLYGFX [STEP]: under each `ulimit -v`, STEP MiB apart, `polygfx render` gives the same picture
# as without one, or status 1, a message and no file. It has 1 GiB in the end, with which it must succeed.
set -euo pipefail
polygfx=$1
step=${2:-48}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

render() {
    "$polygfx" render --backend software:cache=off --size 64x64 -o "$folder/$1" >/dev/null 2>"$folder/errors"
}

render free.png
refusals=0
successes=0
# Below the first limit, the dynamic linker can't start the program. Once it succeeds, little is left to learn.
for limit in $(seq 64 "$step" 1000) 1024; do
    ((successes < 2 || limit == 1024)) || continue
    status=0
    (ulimit -v $((limit * 1024)) && render limited.png) || status=$?
    if ((status == 0)) && cmp "$folder/free.png" "$folder/limited.png"; then
        rm "$folder/limited.png"
        successes=$((successes + 1))
    elif ((status == 1 && limit < 1024)) && grep -q '^polygfx: ' "$folder/errors" && [[ ! -e $folder/limited.png ]]; then
        echo "$limit MiB: $(grep '^polygfx: ' "$folder/errors")"
        refusals=$((refusals + 1))
    else
        echo "$limit MiB: status $status: $(cat "$folder/errors")"
        exit 1
    fi
done
((refusals > 0))
