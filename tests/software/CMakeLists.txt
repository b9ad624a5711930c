if(NOT TARGET polygfx-software-jit)
    return()
endif()

polygfx_optimize_under_sanitizer(polygfx-software-geometry polygfx-software-raster-portable polygfx-software-raster-avx2)

polygfx_add_test(software
    SOURCES
        jit_support.cpp
        jit_test.cpp
        math_test.cpp
        texture_sampling_test.cpp
        texture_support.cpp
        texture_test.cpp
        runtime_test.cpp
        tessellator_test.cpp
    LIBRARIES
        polygfx-software-geometry
        polygfx-software-jit
        polygfx-software-texture)

add_subdirectory(device)

if(TARGET polygfx-glsl)
    find_package(SPIRV-Tools REQUIRED)
    polygfx_add_test(shader-compiler
        SOURCES compiler_dialect_test.cpp compute_support.cpp compute_test.cpp ir_test.cpp
        LIBRARIES polygfx-software-compute polygfx-glsl SPIRV-Tools-static)
    target_compile_definitions(test-shader-compiler
        PRIVATE POLYGFX_COMPILER_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/compiler_shaders")
endif()

if(TARGET polygfx-glsl AND TARGET polygfx-backend-vulkan)
    polygfx_add_test(random
        SOURCES random_draws.cpp random_program.cpp random_shaders.cpp random_test.cpp
        LIBRARIES polygfx polygfx-glsl)
    add_dependencies(test-random polygfx-backend-software polygfx-backend-vulkan)
    if(TARGET polygfx-backend-virgl)
        add_test(NAME random-virgl COMMAND test-random --run_test=random_shaders* -- 0 160 virgl:transport=local)
        set_tests_properties(random-virgl PROPERTIES TIMEOUT 900)
    endif()
endif()
