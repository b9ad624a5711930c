if(NOT TARGET polygfx-opengl)
    return()
endif()

polygfx_add_test(opengl
    SOURCES context_test.cpp device_test.cpp glsl_test.cpp
    LIBRARIES polygfx polygfx::glsl polygfx-opengl)
add_dependencies(test-opengl polygfx-backend-opengl)
polygfx_use_comma_locale(test-opengl)

find_library(POLYGFX_EGL_LIBRARY EGL REQUIRED)
set(faulty "${CMAKE_CURRENT_BINARY_DIR}/faulty")
add_library(test-faulty-egl MODULE faulty_egl.cpp)
target_compile_definitions(test-faulty-egl PRIVATE "REAL_EGL=\"${POLYGFX_EGL_LIBRARY}\"")
target_link_libraries(test-faulty-egl PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(test-faulty-egl PROPERTIES OUTPUT_NAME EGL SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${faulty}")
add_dependencies(test-opengl test-faulty-egl)

# libEGL is found once, and Mesa reads the environment once, so each of these cases is a process of its own.
function(polygfx_add_opengl_environment_test name)
    add_test(NAME opengl-${name} COMMAND test-opengl --run_test=environment/${name})
    set_tests_properties(opengl-${name} PROPERTIES TIMEOUT 120 ENVIRONMENT "${ARGN}")
endfunction()

set(nothing "${CMAKE_CURRENT_BINARY_DIR}/nothing")
file(WRITE "${nothing}/libEGL.so.1" "")
polygfx_add_opengl_environment_test(no_library "LD_LIBRARY_PATH=${nothing}")
polygfx_add_opengl_environment_test(no_vendor "__EGL_VENDOR_LIBRARY_DIRS=${nothing}")
polygfx_add_opengl_environment_test(driver_of_3_2 "MESA_GL_VERSION_OVERRIDE=3.2")
polygfx_add_opengl_environment_test(driver_of_3_3 "MESA_GL_VERSION_OVERRIDE=3.3" "MESA_GLSL_VERSION_OVERRIDE=330")
foreach(name faulty_driver driver_out_of_memory gpu_that_hangs driver_that_needs_a_config driver_that_counts_references
        driver_without_srgb_blocks)
    polygfx_add_opengl_environment_test(${name} "LD_LIBRARY_PATH=${faulty}")
endforeach()
