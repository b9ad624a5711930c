polygfx_add_test(tools
    SOURCES
        bad_input_test.cpp
        batch_test.cpp
        bench_test.cpp
        commands_test.cpp
        damage_test.cpp
        gltf_test.cpp
        harness.cpp
        image_test.cpp
        model.cpp
        model_limits_test.cpp
        render_test.cpp
    LIBRARIES polygfx-tools)
target_compile_definitions(test-tools PRIVATE
    "POLYGFX_COMMAND=\"$<TARGET_FILE:polygfx-cli>\""
    "POLYGFX_MOCK_PLUGIN=\"$<TARGET_FILE:polygfx-backend-mock>\""
    "POLYGFX_SCENE_HASHES=\"${CMAKE_CURRENT_SOURCE_DIR}/scene_hashes.txt\"")
add_dependencies(test-tools polygfx-cli polygfx-backend-mock)
polygfx_use_comma_locale(test-tools)

# In a folder of its own, where no search for backends finds it.
polygfx_add_plugin(backend doomed doomed_backend.cpp)
target_link_libraries(polygfx-backend-doomed PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(polygfx-backend-doomed PRIVATE "POLYGFX_MOCK_PLUGIN=\"$<TARGET_FILE:polygfx-backend-mock>\"")
set_target_properties(polygfx-backend-doomed PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(test-tools PRIVATE "POLYGFX_DOOMED_PLUGIN=\"$<TARGET_FILE:polygfx-backend-doomed>\"")
add_dependencies(test-tools polygfx-backend-doomed)

if(TARGET polygfx-view)
    target_sources(test-tools PRIVATE view_test.cpp)
    add_dependencies(test-tools polygfx-view)
endif()
