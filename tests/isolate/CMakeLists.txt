set(test_backends "${PROJECT_BINARY_DIR}/test-backends")

polygfx_add_plugin(layer tally tally_layer.c)
set_target_properties(polygfx-layer-tally PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${test_backends}")
add_dependencies(test-frontend polygfx-layer-tally polygfx-layer-isolate) # For its error cases, and its steady frame.

polygfx_add_test(layers SOURCES layers_test.cpp LIBRARIES polygfx-test-rig)
target_include_directories(test-layers PRIVATE ../frontend)
add_dependencies(test-layers polygfx-layer-tally)

# In a folder of its own, so that nothing else ever loads it.
polygfx_add_plugin(backend faulty faulty_backend.cpp)
target_include_directories(polygfx-backend-faulty PRIVATE "${PROJECT_SOURCE_DIR}/plugins/mock")
target_link_libraries(polygfx-backend-faulty PRIVATE polygfx-mock-core)
set_target_properties(polygfx-backend-faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/faulty")

# `polygfx backends` names the fault, and goes on to the plugins after it.
function(add_listing_test fault expected)
    add_test(NAME isolation-listing-${fault} COMMAND polygfx-cli backends ${ARGN})
    set_tests_properties(isolation-listing-${fault} PROPERTIES TIMEOUT 120
        ENVIRONMENT "TEST_FAULT=${fault} at load;POLYGFX_BACKEND_PATH=${CMAKE_CURRENT_BINARY_DIR}/faulty"
        PASS_REGULAR_EXPRESSION "backend-faulty.so\n +unusable +[^\n]*${expected}[^\n]* while loading\n\nmock: ")
endfunction()

if(POLYGFX_BUILD_TOOLS)
    add_listing_test(null SIGSEGV)
    set_tests_properties(isolation-listing-null PROPERTIES LABELS no-sanitizer) # A sanitizer would take the signal.
    add_listing_test(spin hung --timeout 2)

    # With --backend too, the command outlives the plugin, and finds a file that a later entry names.
    add_test(NAME isolation-listing-chosen COMMAND polygfx-cli backends --backend $<TARGET_FILE:polygfx-backend-faulty>)
    add_test(NAME isolation-listing-later
        COMMAND polygfx-cli backends --backend absent,$<TARGET_FILE:polygfx-backend-faulty>)
    set_tests_properties(isolation-listing-chosen PROPERTIES TIMEOUT 120
        ENVIRONMENT "TEST_FAULT=null at load" PASS_REGULAR_EXPRESSION "^polygfx: [^\n]*SIGSEGV[^\n]* while loading")
    set_tests_properties(isolation-listing-later PROPERTIES TIMEOUT 120 PASS_REGULAR_EXPRESSION "^faulty: The mock")
endif()

if(NOT TARGET polygfx-backend-software)
    return()
endif()

polygfx_add_test(isolation SOURCES isolation_test.cpp LIBRARIES polygfx-test-rig polygfx-test-support ${CMAKE_DL_LIBS})
target_include_directories(test-isolation PRIVATE ../frontend)
target_compile_definitions(test-isolation PRIVATE "FAULTY_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}/faulty\""
                                                  "LIBRARY_FOLDER=\"${CMAKE_LIBRARY_OUTPUT_DIRECTORY}\"")
add_dependencies(test-isolation polygfx-layer-isolate polygfx-layer-tally polygfx-backend-faulty
                 polygfx-backend-software)
# Its backend crashes on purpose, and a sanitizer would take the signals that the test expects.
set_tests_properties(isolation PROPERTIES LABELS no-sanitizer)
add_test(NAME isolation-threads COMMAND test-isolation --run_test=crossing/frames_*)
set_tests_properties(isolation-threads PROPERTIES TIMEOUT 120 LABELS threads)
