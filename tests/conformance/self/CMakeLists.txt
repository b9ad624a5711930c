# Tests of the suite itself, and of the C++ header that it is written on.

polygfx_add_test(cpp-api SOURCES cpp_api_test.cpp LIBRARIES polygfx::polygfx)
add_dependencies(test-cpp-api polygfx-backend-mock)

function(expect_usage name pattern)
    add_test(NAME conformance-${name} COMMAND polygfx-conformance ${ARGN})
    set_tests_properties(conformance-${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

expect_usage(lists "^blend/operation/max\nblend/operation/min\n$" --list --filter blend/op*/m*)
expect_usage(refuses-an-idle-filter "no case matches \"nonesuch\"" --filter nonesuch)
expect_usage(refuses-an-unknown-backend "polygfx conformance: .*nonesuch" --backend nonesuch)

if(TARGET polygfx-backend-software)
    set(real polygfx-backend-software)
elseif(TARGET polygfx-backend-vulkan)
    set(real polygfx-backend-vulkan)
else()
    return()
endif()

polygfx_add_plugin(backend broken broken_backend.cpp)
add_dependencies(polygfx-backend-broken ${real})
target_compile_definitions(polygfx-backend-broken PRIVATE REAL_BACKEND_FILE="$<TARGET_FILE:${real}>")
target_compile_options(polygfx-backend-broken PRIVATE -O0)
target_link_libraries(polygfx-backend-broken PRIVATE ${CMAKE_DL_LIBS})
# Away from libpolygfx, so that nothing finds it by accident.
set_target_properties(polygfx-backend-broken PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

function(expect_caught fault case message)
    add_test(NAME conformance-catches-${fault}
        COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:polygfx-conformance>
                -DPLUGIN=$<TARGET_FILE:polygfx-backend-broken> -DFAULT=${fault} -DCASE=${case} "-DMESSAGE=${message}"
                "-DPICTURES=${CMAKE_CURRENT_BINARY_DIR}/${fault}" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_fault.cmake")
    set_tests_properties(conformance-catches-${fault} PROPERTIES ENVIRONMENT "${test_environment}")
endfunction()

expect_caught(always_clears           pass/keeps_or_clears_as_asked                        "texels differ")
expect_caught(crash                   compute/a_barrier_orders_a_coherent_buffer           "crashed: Segmentation")
expect_caught(driver_complains        compute/a_barrier_orders_a_coherent_buffer           "validation says")
expect_caught(dropped_mipmaps         mipmaps/are_ordered_like_a_write                     "words differ")
expect_caught(dropped_write           buffer/overlapping_writes_land_in_order/in_a_frame   "bytes differ")
expect_caught(early_destroy           lifetime/a_buffer_outlives_the_frame_that_reads_it   "words differ")
expect_caught(false_limit             device/each_feature_has_its_least_limits             "uniform_buffers")
expect_caught(flipped_y               pass/row_zero_is_the_top_at_every_step               "texels differ")
expect_caught(hang                    compute/a_barrier_orders_a_coherent_buffer           "hung")
expect_caught(ignored_dynamic_offsets binding/dynamic_offsets_go_in_order_of_binding       "texels differ")
expect_caught(ignored_first_instance  draw/first_vertex_and_instance                       "texels differ")
expect_caught(ignored_scissor         scissor/limits_a_draw/inside                         "texels differ")
expect_caught(ignored_winding         triangle/cull_and_facing/back_clockwise              "texels differ")
expect_caught(loose_depth_test        depth/the_same_triangle_gets_the_same_depth/d16      "texels differ")
expect_caught(swapped_filters         sampler/filters/nearest_linear_linear                "texels differ")

# A sanitizer reports the crash itself, and exits.
set_tests_properties(conformance-catches-crash PROPERTIES LABELS no-sanitizer)
