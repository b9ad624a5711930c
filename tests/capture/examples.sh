#!/usr/bin/env bash
# examples.sh BIN [--all [MODEL...]]: captures each example and the built-in scene on one backend, replays it on another,
# and demands the very picture of a direct run on that other. Each program takes one pair of backends, and the pairs
# rotate; --all takes every pair, for these models too.
set -euo pipefail
bin=$1
all=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# run PROGRAM BACKEND PICTURE
run() {
    case $1 in
    scene) "$bin/polygfx" render --size 320x180 --backend "$2" -o "$3" ;;
    model:*) "$bin/polygfx" render "${1#model:}" --size 320x180 --backend "$2" -o "$3" ;;
    *) POLYGFX_BACKEND=$2 "$bin/example-$1" "$3" ;;
    esac >/dev/null
}

backends=()
for backend in software vulkan opengl virgl:transport=local; do
    if run triangle "$backend" "$scratch/probe.png"; then
        backends+=("$backend")
    else
        echo "skipped: $backend does not open here"
    fi
done
[[ ${backends[0]:-} == software ]]

# check PROGRAM FROM TO...
check() {
    local program=$1 from=$2 to
    rm -f "$scratch/capture.pgfx"
    POLYGFX_CAPTURE=$scratch/capture.pgfx run "$program" "$from" "$scratch/direct-$from.png"
    for to in "${@:3}"; do
        [[ -e $scratch/direct-$to.png ]] || run "$program" "$to" "$scratch/direct-$to.png"
        "$bin/polygfx" replay "$scratch/capture.pgfx" --backend "$to" -o "$scratch/replayed.png" >/dev/null
        echo -n "$program, from $from to $to: "
        "$bin/polygfx" compare "$scratch/direct-$to.png" "$scratch/replayed.png" --min-psnr 999 || failed=1
    done
}

programs=(triangle-c triangle cube deferred particles terrain scene)
[[ ! -e $bin/example-immediate ]] || programs+=(immediate)
for model in "${@:3}"; do
    programs+=("model:$model")
done

failed=0
turn=0
for program in "${programs[@]}"; do
    rm -f "$scratch"/direct-*.png
    if [[ $all == --all ]]; then
        for from in "${backends[@]}"; do
            check "$program" "$from" "${backends[@]}"
        done
    elif ((turn < 3)); then
        check "$program" software "${backends[-1 - turn % ${#backends[@]}]}"
    else
        check "$program" "${backends[turn % ${#backends[@]}]}" software
    fi
    turn=$((turn + 1))
done
exit "$failed"
