set(test_backends "${PROJECT_BINARY_DIR}/test-backends")

polygfx_add_plugin(layer tally tally_layer.c)
set_target_properties(polygfx-layer-tally PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${test_backends}")
add_dependencies(test-frontend polygfx-layer-tally) # It is the layer that fails to start, among the error cases.

polygfx_add_test(layers SOURCES layers_test.cpp LIBRARIES polygfx-test-rig)
target_include_directories(test-layers PRIVATE ../frontend)
add_dependencies(test-layers polygfx-layer-tally)
