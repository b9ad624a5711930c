# The kinds of target that the project has more than one of.

# polygfx_add_plugin(backend|layer NAME SOURCES...): polygfx-backend-NAME.so or polygfx-layer-NAME.so, which exports its
# entry point alone.
function(polygfx_add_plugin kind name)
    set(target polygfx-${kind}-${name})
    set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${kind}.map")
    add_library(${target} MODULE ${ARGN})
    target_link_libraries(${target} PRIVATE polygfx::backend-abi)
    target_link_options(${target} PRIVATE LINKER:--no-undefined "LINKER:--version-script=${exports}")
    set_target_properties(${target} PROPERTIES PREFIX "" LINK_DEPENDS "${exports}")
endfunction()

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
