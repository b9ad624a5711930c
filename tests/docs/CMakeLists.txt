polygfx_add_test(docs SOURCES feature_table_test.cpp LIBRARIES polygfx::polygfx)
target_compile_definitions(test-docs PRIVATE "POLYGFX_BACKENDS_PAGE=\"${PROJECT_SOURCE_DIR}/docs/backends.md\"")

# These compile and link by themselves, without a sanitizer's flags.
function(add_script_test name)
    add_test(NAME docs-${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" ${ARGN}
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)
    set_tests_properties(docs-${name} PROPERTIES
        LABELS no-sanitizer ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

add_script_test(links)

file(GLOB public_folders LIST_DIRECTORIES true "${PROJECT_SOURCE_DIR}/*/include" "${PROJECT_SOURCE_DIR}/*/*/include")
list(FILTER public_folders EXCLUDE REGEX "/tests/|^${PROJECT_BINARY_DIR}/")
list(APPEND public_folders "${PROJECT_BINARY_DIR}/shader/include") # The IR's headers, as they are installed.
list(TRANSFORM public_folders PREPEND -I OUTPUT_VARIABLE includes)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Toolkits QUIET sdl2 glfw3 imgui)
if(Toolkits_FOUND)
    add_script_test(compile_blocks "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}"
                    ${includes} -Itests/conformance ${Toolkits_CFLAGS})
else()
    message(STATUS "The manual's code is not compiled: it needs SDL2, GLFW and Dear ImGui")
endif()

if(TARGET polygfx-glsl AND TARGET polygfx-backend-software)
    add_script_test(getting_started "${CMAKE_CXX_COMPILER}" ${includes} "$<TARGET_FILE:polygfx::polygfx>"
                    "$<TARGET_FILE:polygfx::glsl>" "-Wl,-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
endif()
