#!/usr/bin/env bash
# tables.sh BUILD PLUGIN: the frontend stands in for what a shorter table lacks, and refuses a bad table by name. The
# plugin is altered_backend.c.
# shellcheck source=tests/abi/support.sh
source "$(dirname "$0")/support.sh"
plugin=$2
export REAL_BACKEND=$build/lib/polygfx-backend-software.so

ALTERATION=shorter "$build/bin/polygfx-conformance" --backend "$plugin" --no-skips --filter 'bundle/*,mipmaps/*' --exclude query

# expect_refusal ALTERATION PATTERN
expect_refusal() {
    ALTERATION=$1 expect_failure "polygfx-backend-altered.so.* $2" "$build/bin/test-abi-program" "$plugin"
}

expect_refusal other_major 'is built for ABI 2\.3, and this library has ABI 1\.'
expect_refusal no_end_frame 'lacks the required function end_frame'
expect_refusal no_table 'returned no table'
expect_refusal too_short_for_its_features 'needs create_query_set'
