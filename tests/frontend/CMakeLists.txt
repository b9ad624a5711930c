# It takes the place of the real module for X11, in a folder that only these tests search.
add_library(polygfx-test-present MODULE fake_present.cpp)
target_link_libraries(polygfx-test-present PRIVATE polygfx-present-abi)
set_target_properties(polygfx-test-present PROPERTIES PREFIX "" OUTPUT_NAME polygfx-present-x11
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_library(polygfx-test-rig STATIC rig.cpp scripted_backend.cpp)
add_dependencies(polygfx-test-rig polygfx-test-present)
target_compile_definitions(polygfx-test-rig PRIVATE "POLYGFX_TEST_PRESENT=\"${CMAKE_CURRENT_BINARY_DIR}\""
                                                    "POLYGFX_BACKEND_FOLDER=\"${CMAKE_LIBRARY_OUTPUT_DIRECTORY}\"")
target_link_libraries(polygfx-test-rig PUBLIC polygfx::polygfx polygfx-mock-control polygfx-test-main)
target_include_directories(polygfx-test-rig INTERFACE .)
target_compile_options(polygfx-test-rig PRIVATE -O0)
polygfx_embed_shaders(polygfx-test-rig shaders/plain.vert shaders/mesh.vert shaders/plain.frag shaders/rgb.frag
                      shaders/varying.frag shaders/textured.frag shaders/shadow.frag shaders/copy.comp
                      shaders/double.comp shaders/patch.tesc shaders/patch.tese shaders/integer.frag
                      shaders/corner.vert shaders/fetch.frag)

set(frontend "${PROJECT_SOURCE_DIR}/frontend/src")
polygfx_add_test(frontend
    SOURCES commands.cpp devices.cpp error_cases.cpp error_cases_frames.cpp error_cases_objects.cpp
            lifetimes.cpp memory_backend.cpp owners.cpp surfaces.cpp switching.cpp zeroing.cpp
    LIBRARIES polygfx-test-rig)
target_include_directories(test-frontend PRIVATE "${frontend}")
target_compile_definitions(test-frontend PRIVATE "POLYGFX_ERROR_PAGE=\"${PROJECT_SOURCE_DIR}/docs/errors.md\"")

# The handle table is also tested from inside, where a slot's generations can be spent in a moment.
find_package(fmt REQUIRED)
polygfx_add_test(handles
    SOURCES handles.cpp "${frontend}/core/arguments.cpp" "${frontend}/core/object_table.cpp"
            "${frontend}/core/errors.cpp" "${frontend}/core/text.cpp"
    LIBRARIES polygfx::backend-abi fmt::fmt)
target_include_directories(test-handles PRIVATE "${frontend}" "${PROJECT_SOURCE_DIR}/frontend/include")

add_executable(test-open-once open_once.c)
target_link_libraries(test-open-once PRIVATE polygfx::polygfx)
polygfx_add_test(set-uid SOURCES set_uid.cpp LIBRARIES polygfx-test-rig polygfx-test-support)
target_compile_definitions(test-set-uid PRIVATE "OPEN_ONCE=\"$<TARGET_FILE:test-open-once>\"")
add_dependencies(test-set-uid test-open-once polygfx-layer-capture)
# The leak checker can't trace a set-uid process.
set_tests_properties(set-uid PROPERTIES LABELS no-sanitizer ENVIRONMENT BOOST_TEST_LOG_LEVEL=test_suite
                                        SKIP_REGULAR_EXPRESSION "precondition failed")

polygfx_add_test(pairs SOURCES pairs.cpp LIBRARIES polygfx-test-rig)
polygfx_add_test(threads SOURCES threads.cpp LIBRARIES polygfx-test-rig)
set_tests_properties(threads PROPERTIES LABELS threads)
