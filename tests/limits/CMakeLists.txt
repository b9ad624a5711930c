if(NOT TARGET polygfx-backend-software OR NOT TARGET polygfx-immediate)
    return()
endif()

polygfx_add_test(limits SOURCES budget.cpp stated_limits.cpp LIBRARIES polygfx-test-rig polygfx-test-support)
target_include_directories(test-limits PRIVATE "${PROJECT_SOURCE_DIR}/frontend/src")
target_compile_definitions(test-limits PRIVATE "POLYGFX_LIMITS_PAGE=\"${PROJECT_SOURCE_DIR}/docs/limits.md\"")

polygfx_add_test(heap SOURCES allocations.cpp heap.cpp out_of_memory.cpp
                 LIBRARIES polygfx-test-rig polygfx::immediate ${CMAKE_DL_LIBS})
polygfx_add_test(address-space SOURCES address_space.cpp LIBRARIES polygfx-test-rig polygfx::glsl)
# A sanitizer owns malloc, and maps terabytes.
set_tests_properties(heap address-space PROPERTIES LABELS no-sanitizer)
if(POLYGFX_BUILD_TOOLS)
    add_test(NAME render-under-limits
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/render_under_limits.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/polygfx")
    set_tests_properties(render-under-limits PROPERTIES TIMEOUT 300 LABELS no-sanitizer)
endif()

polygfx_add_test(environment SOURCES environment.cpp LIBRARIES polygfx-test-rig polygfx-test-support polygfx::glsl)
polygfx_use_comma_locale(test-environment)
set_property(TEST environment APPEND PROPERTY ENVIRONMENT POLYGFX_BACKEND=software)
foreach(backend vulkan opengl virgl)
    if(TARGET polygfx-backend-${backend})
        add_test(NAME environment-${backend} COMMAND test-environment)
        set_tests_properties(environment-${backend} PROPERTIES TIMEOUT 300
            ENVIRONMENT "POLYGFX_BACKEND=${backend};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
    endif()
endforeach()
