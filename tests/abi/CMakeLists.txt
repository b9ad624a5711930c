polygfx_add_test(abi SOURCES sdk_test.cpp versions_test.cpp LIBRARIES polygfx::polygfx polygfx-test-support)

polygfx_add_script_test(abi-headers headers.sh)
polygfx_add_script_test(abi-exports exports.sh "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
polygfx_add_script_test(abi-dependencies dependencies.sh "$<TARGET_FILE:polygfx::polygfx>"
                        "$<$<BOOL:${POLYGFX_BUILD_TOOLS}>:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/polygfx>")
polygfx_add_script_test(abi-released released.sh "${PROJECT_BINARY_DIR}")
polygfx_add_script_test(abi-sources sources.sh "${PROJECT_BINARY_DIR}")

# The pins are those of machines with 64-bit pointers.
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    polygfx_add_script_test(abi-pins pins.sh "${PROJECT_BINARY_DIR}")
    polygfx_add_script_test(abi-changes changes.sh "${PROJECT_BINARY_DIR}")
endif()

if(TARGET polygfx-backend-software AND TARGET polygfx-conformance)
    add_executable(test-abi-program program.c)
    target_link_libraries(test-abi-program PRIVATE polygfx::polygfx)
    polygfx_add_plugin(backend altered altered_backend.c)
    target_link_libraries(polygfx-backend-altered PRIVATE ${CMAKE_DL_LIBS})
    # Away from libpolygfx, so that nothing finds it by accident.
    set_target_properties(polygfx-backend-altered PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    polygfx_add_script_test(abi-tables tables.sh "${PROJECT_BINARY_DIR}" $<TARGET_FILE:polygfx-backend-altered>)
endif()

# The scripts build these on other headers. This is for the compiler's warnings and the linter.
add_library(test-abi-sources OBJECT squares.cpp underscore_layer.c ../support/triangle.c)
target_link_libraries(test-abi-sources PRIVATE polygfx::polygfx)
target_include_directories(test-abi-sources PRIVATE "${PROJECT_SOURCE_DIR}/shader/glsl/include")
target_compile_options(test-abi-sources PRIVATE -O0)
