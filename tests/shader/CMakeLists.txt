if(TARGET polygfx-glsl)
    find_package(SPIRV-Tools REQUIRED)
    polygfx_add_test(shader
        SOURCES glsl_test.cpp reflection_test.cpp refusal_test.cpp
        LIBRARIES polygfx-shader-reflect polygfx::glsl SPIRV-Tools-static polygfx-test-support)
endif()
