#!/bin/busybox sh
# shellcheck shell=dash
# The guest's only process. A line that starts with "@" is for scripts/virgl-guest, which answers a screenshot.
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
export PATH=/polygfx/bin:/bin LD_LIBRARY_PATH=/polygfx/lib POLYGFX_BACKEND=virgl:transport=drm

check() {
    for module in /modules/*; do
        insmod "$module" || return
    done
    printf '\033[2J\033[H\n  This is the console of the polygfx guest.\n' >/dev/tty0
    polygfx backends || return
    xargs polygfx-conformance --pictures '' </conformance-arguments || return
    # With no backend named, the choice must fall on the virtio GPU.
    # shellcheck disable=SC2046 # The model is one word, or none.
    POLYGFX_BACKEND=auto polygfx render $(ls /model.* 2>/dev/null) --size 640x480 -o /tmp/model.png || return
    echo "@ screenshot" && read -r _
    for backend in virgl:transport=drm software; do
        POLYGFX_BACKEND=$backend test-virgl-screen show /tmp/model.png || return
        echo "@ screenshot" && read -r _
    done
}

check && echo "@ passed"
poweroff -f
