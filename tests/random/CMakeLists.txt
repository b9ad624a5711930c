# The functions that the public headers export, so that one which no program calls is noticed.
file(GLOB headers "${PROJECT_SOURCE_DIR}/frontend/include/polygfx/*.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports "")
foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "PGFX_EXPORT [^(]+" declarations "${text}")
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "[a-z_0-9]+$" name "${declaration}")
        string(FIND "${declaration}" "pgfx_result " result_at)
        string(APPEND exports "{\"${name}\", ${result_at} >= 0},\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT exports.inc CONTENT "${exports}")

add_executable(test-random-programs
    journal.cpp main.cpp minimise.cpp plan.cpp program.cpp proxy.cpp run.cpp shaders.cpp steps_bindings.cpp
    steps_device.cpp steps_draws.cpp steps_frames.cpp steps_passes.cpp steps_pipelines.cpp steps_resources.cpp)
target_include_directories(test-random-programs PRIVATE ../frontend "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test-random-programs PRIVATE
    polygfx::polygfx polygfx::glsl polygfx-mock-control Threads::Threads ${CMAKE_DL_LIBS})
# The drivers take nearly all of the time.
target_compile_options(test-random-programs PRIVATE -O0)
add_dependencies(test-random-programs polygfx-test-present)

set(backends "")
foreach(backend software vulkan opengl virgl:transport=local)
    string(REGEX REPLACE ":.*" "" plugin "${backend}")
    if(TARGET polygfx-backend-${plugin})
        list(APPEND backends ${backend})
        add_dependencies(test-random-programs polygfx-backend-${plugin})
    endif()
endforeach()
list(JOIN backends "," backends)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS "POLYGFX_RANDOM_BACKENDS=\"${backends}\"")
target_compile_definitions(test-random-programs PRIVATE
    "POLYGFX_BACKEND_FOLDER=\"${CMAKE_LIBRARY_OUTPUT_DIRECTORY}\""
    "POLYGFX_TEST_PRESENT=\"$<TARGET_FILE_DIR:polygfx-test-present>\"")

function(add_random_test name)
    add_test(NAME random-programs-${name} COMMAND test-random-programs ${ARGN})
    set_tests_properties(random-programs-${name} PROPERTIES
        TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

add_random_test(mock --backends mock --programs 12 --coverage)
add_random_test(backends --programs 3 --steps 1500)

if(NOT TARGET polygfx-backend-software OR NOT TARGET polygfx-backend-broken)
    return()
endif()

# Each check is shown to fail on a backend that is wrong in its way.
function(expect_found name message)
    add_random_test(catches-${name} --steps 4000 ${ARGN})
    set_tests_properties(random-programs-catches-${name} PROPERTIES PASS_REGULAR_EXPRESSION "FAILED: ${message}")
endfunction()

set(broken $<TARGET_FILE:polygfx-backend-broken>)
expect_found(dropped_write "a buffer differs from the model" --backends ${broken}:fault=dropped_write)
expect_found(ignored_scissor "contents differ between backends" --backends software,${broken}:fault=ignored_scissor)
expect_found(driver_complains "the driver complains" --backends ${broken}:fault=driver_complains)
# Not every program has a write that fails, so several run.
expect_found(sloppy_faults "(a buffer differs|contents differ without)" --backends software --programs 14 --sloppy-faults)
