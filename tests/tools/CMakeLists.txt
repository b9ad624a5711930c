polygfx_add_test(tools
    SOURCES
        bad_input_test.cpp
        batch_test.cpp
        bench_test.cpp
        commands_test.cpp
        gltf_test.cpp
        harness.cpp
        image_test.cpp
        model.cpp
        render_test.cpp
    LIBRARIES polygfx-tools)
target_compile_definitions(test-tools PRIVATE
    "POLYGFX_COMMAND=\"$<TARGET_FILE:polygfx-cli>\""
    "POLYGFX_MOCK_PLUGIN=\"$<TARGET_FILE:polygfx-backend-mock>\""
    "POLYGFX_SCENE_HASHES=\"${CMAKE_CURRENT_SOURCE_DIR}/scene_hashes.txt\"")
add_dependencies(test-tools polygfx-cli polygfx-conformance polygfx-backend-mock)
