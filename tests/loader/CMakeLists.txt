polygfx_add_test(loader
    SOURCES loader_test.cpp mock_test.cpp
    LIBRARIES polygfx-loader polygfx-mock-control polygfx-test-support)

# The template backend, whole and with each fault that needs a linker. The tests make the other faults from copies.
set(plugins "${CMAKE_CURRENT_BINARY_DIR}/plugins")
target_compile_definitions(test-loader PRIVATE
    "TEST_PLUGINS=\"${plugins}\"" "MOCK_PLUGIN=\"$<TARGET_FILE:polygfx-backend-mock>\"")
foreach(variant good no_entry_point missing_symbol missing_library other_major)
    add_library(test-plugin-${variant} MODULE faulty_backend.c)
    string(TOUPPER ${variant} macro)
    target_compile_definitions(test-plugin-${variant} PRIVATE ${macro})
    target_link_libraries(test-plugin-${variant} PRIVATE polygfx-template-parts)
    set_target_properties(test-plugin-${variant} PROPERTIES
        PREFIX "" OUTPUT_NAME ${variant} LIBRARY_OUTPUT_DIRECTORY "${plugins}" SKIP_BUILD_RPATH ON)
    add_dependencies(test-loader test-plugin-${variant})
endforeach()

# It is there at link time, and where the dynamic linker never looks at run time.
add_library(test-absent SHARED absent_library.c)
set_target_properties(test-absent PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/absent")
target_link_libraries(test-plugin-missing_library PRIVATE test-absent)
