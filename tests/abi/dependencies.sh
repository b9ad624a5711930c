#!/usr/bin/env bash
# dependencies.sh FILES...: none of them needs a backend, a graphics API, a window system or LLVM in order to start.
set -euo pipefail
forbidden='^(polygfx-backend|lib(LLVM|vulkan|E?GL|OpenGL|epoxy|virgl|drm|gbm|X11|xcb|wayland|glfw))'

for file; do
    [[ -n $file ]] || continue
    needed=$(ldd "$file" | awk '{ sub(".*/", "", $1); print $1 }')
    echo "$file: ${needed//$'\n'/ }"
    grep -q '^libc\.so' <<<"$needed"
    if grep -E "$forbidden" <<<"$needed"; then
        echo "$file must not need the above"
        exit 1
    fi
done
