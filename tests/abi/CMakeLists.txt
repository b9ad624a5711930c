polygfx_add_test(abi SOURCES sdk_test.cpp versions_test.cpp LIBRARIES polygfx::polygfx polygfx-test-support)

add_executable(test-abi-program program.c)
target_link_libraries(test-abi-program PRIVATE polygfx::polygfx)

function(add_script_test name)
    add_test(NAME abi-${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" ${ARGN}
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

add_script_test(headers "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
add_script_test(exports "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_script_test(dependencies "$<TARGET_FILE:polygfx::polygfx>"
                "$<$<BOOL:${POLYGFX_BUILD_TOOLS}>:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/polygfx>")
add_script_test(plugin_apart "${CMAKE_C_COMPILER}" "$<TARGET_FILE:test-abi-program>")
