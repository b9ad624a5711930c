set(mock_plugin "POLYGFX_MOCK_PLUGIN=\"$<TARGET_FILE:polygfx-backend-mock>\"")

add_executable(capture-sample sample.cpp)
target_link_libraries(capture-sample PRIVATE polygfx::polygfx polygfx-mock-control ${CMAKE_DL_LIBS})
target_compile_definitions(capture-sample PRIVATE ${mock_plugin})
target_compile_options(capture-sample PRIVATE -O0)
polygfx_embed_shaders(capture-sample shaders/count.comp shaders/cover.vert shaders/sum.frag)

polygfx_add_test(capture
    SOURCES format_test.cpp layer_test.cpp replay_test.cpp ../tools/harness.cpp
    LIBRARIES polygfx-replay polygfx-mock-control)
target_compile_definitions(test-capture PRIVATE
    "POLYGFX_COMMAND=\"$<TARGET_FILE:polygfx-cli>\""
    "POLYGFX_FAULTY_PLUGIN=\"$<TARGET_FILE:polygfx-backend-faulty>\""
    "POLYGFX_MINIMAL_MOCK_PLUGIN=\"$<TARGET_FILE:polygfx-backend-mock-minimal>\""
    "POLYGFX_SAMPLE_PROGRAM=\"$<TARGET_FILE:capture-sample>\""
    "POLYGFX_VERSION_1_CAPTURE=\"${CMAKE_CURRENT_SOURCE_DIR}/version1.pgfx\"")
polygfx_embed_shaders(test-capture shaders/count.comp shaders/cover.vert shaders/red.frag)
add_dependencies(test-capture capture-sample polygfx-cli polygfx-layer-capture polygfx-layer-isolate
                 polygfx-backend-faulty)

# The frontend's test of threads, captured. Unlike the cases above, it needs none of the tools to be built.
add_dependencies(test-threads polygfx-layer-capture)
add_test(NAME capture-threads COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/captured.sh" $<TARGET_FILE:test-threads>)
set_tests_properties(capture-threads PROPERTIES TIMEOUT 300 LABELS threads)

# These cancel frames, share objects, switch, run out of memory and are lost.
add_test(NAME capture-random-programs
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/round_trip.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" mock:log=off
            test-random-programs --backends mock --programs 3 --steps 2500)
set_tests_properties(capture-random-programs PROPERTIES TIMEOUT 300)

if(POLYGFX_BUILD_EXAMPLES AND TARGET polygfx-backend-software)
    add_test(NAME capture-examples
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/examples.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    add_test(NAME capture-conformance
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/round_trip.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" software
                polygfx-conformance --backend software --pictures ""
                --filter buffer/*,bundle/*,mipmaps/*,order/*,query/*)
    set_tests_properties(capture-examples capture-conformance PROPERTIES
        TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endif()
