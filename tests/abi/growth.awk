# awk -v grown_file=FILE -f growth.awk OLD_PINS NEW_PINS: the rules of docs/abi.md. It names each change that breaks
# them, and writes the names of the structs that have grown within them to the file.

# Its size travels with it, or the library gives it out one at a time and by pointer.
function may_lengthen(name) {
    if (name == "pgfx_search_desc") {
        return 0 # It is nested.
    }
    return name ~ /_desc$/ ||
           name ~ /^pgfx_(host|backend|layer|beneath|mock|command_list)$/ ||
           name ~ /^pgfx_(device_info|surface_info|entry_point_info|statistics)$/ ||
           name ~ /^pgfx_(error|backend_info|backend_change|passed_over|glsl_output|glsl_program|mock_call)$/
}

function may_rise(name) {
    return name ~ /^PGFX_(ABI_VERSION|FORMAT_COUNT|FEATURE_ALL|STAGE_ALL|ACCESS_WRITES)$/ || name ~ /^PGFX_LIMITS\./
}

function owner(field) {
    return substr(field, 1, index(field, ".") - 1)
}

function is_reserved(line) {
    return line ~ /^field [a-z0-9_]+\.reserved/
}

function refuse(message) {
    print message
    broken = 1
}

function check_change(old_line,    old) {
    split(old_line, old)
    if ($1 == "struct" && may_lengthen($2) && $4 > old[4] && $6 == old[6]) {
        grown[$2] = 1
    } else if (is_reserved($0)) {
        grown[owner($2)] = 1
    } else if (!(may_rise($2) && $3 + 0 > old[3] + 0)) {
        refuse("changed: " old_line "\n     to: " $0)
    }
}

function check_addition() {
    if ($1 == "field") {
        grown[owner($2)] = 1
    } else if ($1 == "symbol" && $3 in released_versions) {
        refuse("added to the released version " $3 ": " $2)
    }
}

NR == FNR {
    released[$1, $2] = $0
    if ($1 == "symbol") {
        released_versions[$3] = 1
    }
    next
}

!(($1, $2) in released) {
    check_addition()
    next
}

{
    if (released[$1, $2] != $0) {
        check_change(released[$1, $2])
    }
    kept[$1, $2] = 1
}

END {
    for (key in released) {
        if (!(key in kept) && !is_reserved(released[key])) {
            refuse("removed: " released[key])
        }
    }
    for (name in grown) {
        print name >grown_file
    }
    exit broken
}
