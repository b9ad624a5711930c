# The kinds of test that the project has more than one of.

# polygfx_add_test(NAME SOURCES... [LIBRARIES...]): the Boost.Test program test-NAME, run by CTest as NAME.
function(polygfx_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(test-${name} ${test_SOURCES})
    target_link_libraries(test-${name} PRIVATE polygfx-test-main ${test_LIBRARIES})
    # Boost.Test's macros take several times as long to compile when optimised, and no test is timed.
    target_compile_options(test-${name} PRIVATE -O0)
    add_test(NAME ${name} COMMAND test-${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

# polygfx_add_script_test(NAME SCRIPT ARGUMENTS...): a bash script that builds things of its own, with this build's
# compilers in CC and CXX. What it builds has no sanitizer's runtime, so it can't use a sanitized library.
function(polygfx_add_script_test name script)
    add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set(environment "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800 LABELS no-sanitizer ENVIRONMENT "${environment}")
endfunction()
