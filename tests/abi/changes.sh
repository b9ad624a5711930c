#!/usr/bin/env bash
# changes.sh BUILD: the checks of pins.sh fail for a change that breaks the ABI, and pass for growth. What is built on
# grown headers then works with today's library. Each change is made to a copy of today's headers.
# shellcheck source=tests/abi/support.sh
source "$(dirname "$0")/support.sh"

gather_surface today
describe_surface today

# edit FILE SED_SCRIPT: in ./changed. The script sees the whole file as one line, and must change something.
edit() {
    local file=changed/include/polygfx/$1 before
    [[ $1 == *.h ]] || file=changed/$1
    before=$(<"$file")
    sed -zEi "$2" "$file"
    [[ $(<"$file") != "$before" ]] || fail "$2 changes nothing in $1"
}

# start_version STEP: copies today's headers to ./changed, and raises the minor version by so much.
start_version() {
    local minor
    rm -rf changed
    gather_surface changed
    minor=$(surface_version today | cut -d . -f 2)
    (($1 == 0)) || edit base.h "s/(PGFX_ABI_VERSION PGFX_MAKE_VERSION\\(1U, )[0-9]+/\\1$((minor + $1))/"
}

# Two fields of one type change places, so that every size stays.
start_version 1
edit resources.h 's/(struct pgfx_texture_desc \{\n)( *uint32_t width;\n)([^\n]*\n)/\1\3\2/'
describe_surface changed
expect_failure 'changed: field pgfx_texture_desc.width offset 0' compare_pins today changed
expect_failure "'uint32_t width' offset changed" compare_libraries today changed

# Each of these breaks another rule, and must be named.
start_version 1
edit resources.h 's/\} pgfx_texture_region;/uint32_t more[2];\n&/'
edit commands.h 's/\} pgfx_cmd_draw;/uint64_t more;\n&/'
edit commands.h 's/X\(DRAW, 23,/X(DRAW, 99,/'
edit base.h 's/PGFX_MAX_PUSH_CONSTANT_BYTES 128/PGFX_MAX_PUSH_CONSTANT_BYTES 256/'
edit formats.h 's/(X\(R8_UNORM, 1, PLAIN, )UNORM/\1SRGB/'
edit backend.h 's/(\(\*wait_frame\)[^;]*)uint64_t timeout_ns/\1uint32_t timeout_ns/'
edit frame.h 's/PGFX_EXPORT pgfx_result pgfx_wait_idle\(/PGFX_EXPORT pgfx_result pgfx_finish(/'
describe_surface changed
for complaint in 'changed: struct pgfx_texture_region' 'changed: struct pgfx_cmd_draw ' \
    'changed: value pgfx_opcode.PGFX_OP_DRAW 23' 'changed: constant PGFX_MAX_PUSH_CONSTANT_BYTES' \
    'changed: row PGFX_FORMATS.R8_UNORM' 'changed: field pgfx_backend.wait_frame' 'removed: symbol pgfx_wait_idle' \
    'added to the released version POLYGFX_1.0: pgfx_finish'; do
    expect_failure "$complaint" compare_pins today changed
done
expect_failure '1 Removed function' compare_libraries today changed

# Even growth needs a new version.
start_version 0
edit resources.h 's/\} pgfx_buffer_desc;/uint64_t more;\n&/'
describe_surface changed
expect_failure 'field pgfx_buffer_desc.more' compare_pins today changed

# Every kind of growth in docs/abi.md at once.
start_version 1
edit resources.h 's/\} pgfx_(buffer|texture)_desc;/uint64_t more[4];\n&/g'
edit device.h 's/\} pgfx_device_(desc|info);/uint64_t more[4];\n&/g'
edit backend.h 's/\} pgfx_(host|backend|open_desc);/void (*more[4])(void);\n&/g'
edit resources.h 's/uint32_t reserved(\[2\])?;\n\} pgfx_data_layout;/uint32_t more;\nuint32_t reserved;\n} pgfx_data_layout;/'
edit resources.h 's/(PGFX_BORDER_WHITE = 3,)/\1 PGFX_BORDER_MORE = 99,/'
edit features.h 's/(#define PGFX_FEATURE_ALL )[^\n]*/#define PGFX_FEATURE_MORE (UINT64_C(1) << 62)\n\1(UINT64_MAX >> 1)/'
edit commands.h 's/X\(END_QUERY,/X(MORE, 99, more) &/; s/#endif\n$/typedef struct pgfx_cmd_more { pgfx_command header; } pgfx_cmd_more;\n&/'
edit frame.h 's/#endif\n$/PGFX_EXPORT pgfx_result pgfx_more(pgfx_frame frame);\n&/'
edit libpolygfx.map 's/$/POLYGFX_1.99 { global: pgfx_more; } POLYGFX_1.0;\n/'
describe_surface changed
compare_pins today changed
compare_libraries today changed

# A plugin and a program of that later version, with its longer structs and table, on today's library.
build_template "$CC" changed later
build_template "$CC" today present
build_program "$CC" changed "$root/tests/abi/program.c"
expect_copies later present
if [[ -x $build/bin/polygfx-conformance ]]; then
    "$build/bin/polygfx-conformance" --backend plugins/polygfx-backend-later.so --no-skips --filter 'texture/copies*'
fi
