# The software backend's own promises, through the public API.
polygfx_add_test(software-device
    SOURCES canvas.cpp coverage_test.cpp limits_test.cpp process_test.cpp
    LIBRARIES polygfx::polygfx polygfx::glsl)
add_dependencies(test-software-device polygfx-backend-software)

# The order in which two copies of LLVM enter a process can be tried only once in each.
if(TARGET polygfx-backend-vulkan)
    foreach(first IN ITEMS software vulkan)
        add_test(NAME llvm-${first}-first COMMAND test-software-device --run_test=two_llvms/${first}_first)
        set_tests_properties(llvm-${first}-first PROPERTIES TIMEOUT 120 ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)
    endforeach()
endif()
