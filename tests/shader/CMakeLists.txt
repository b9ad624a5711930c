if(TARGET polygfx-glsl)
    find_package(SPIRV-Tools REQUIRED)
    polygfx_add_test(shader
        SOURCES glsl_test.cpp limits_test.cpp reflection_test.cpp refusal_test.cpp robust_test.cpp
        LIBRARIES polygfx-shader-reflect polygfx-shader-robust polygfx::glsl SPIRV-Tools-static polygfx-test-support)

    # A refusal must come before the memory is spent. Sanitizers need more address space than this.
    add_test(NAME shader-limits-in-1-gib
        COMMAND bash -c "ulimit -v 1048576 && exec \"$0\" --run_test=module_limits,glsl_limits" $<TARGET_FILE:test-shader>)
    set_tests_properties(shader-limits-in-1-gib PROPERTIES TIMEOUT 300 LABELS no-sanitizer)
endif()
