add_executable(test-endurance main.cpp usage.cpp workload.cpp)
polygfx_embed_shaders(test-endurance shaders/cover.vert shaders/stamp.comp shaders/stamp.frag)
target_include_directories(test-endurance PRIVATE ../frontend)
target_link_libraries(test-endurance PRIVATE polygfx::polygfx)
target_compile_definitions(test-endurance PRIVATE "POLYGFX_TEST_PRESENT=\"$<TARGET_FILE_DIR:polygfx-test-present>\"")
target_compile_options(test-endurance PRIVATE -O0)
add_dependencies(test-endurance polygfx-test-present)

# A sanitizer has an allocator of its own, and holds freed memory back.
function(add_endurance_test name)
    add_test(NAME endurance-${name} COMMAND test-endurance ${ARGN})
    set_tests_properties(endurance-${name} PROPERTIES
        TIMEOUT 900 LABELS no-sanitizer ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

set(backends "")
foreach(backend software vulkan opengl virgl:transport=local)
    string(REGEX REPLACE ":.*" "" plugin "${backend}")
    if(TARGET polygfx-backend-${plugin})
        list(APPEND backends ${backend})
        add_dependencies(test-endurance polygfx-backend-${plugin})
        add_endurance_test(${plugin} frames 1000 250 ${backend})
    endif()
endforeach()

if(TARGET polygfx-backend-software)
    add_endurance_test(catches-a-leak leak 2000 2000 software)
    set_tests_properties(endurance-catches-a-leak PROPERTIES PASS_REGULAR_EXPRESSION "heap KiB grew")
endif()
