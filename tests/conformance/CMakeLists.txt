# The conformance suite is a product: it is built and installed with the tools, whether or not the tests are.
find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

add_executable(polygfx-conformance
    runner/channel.cpp
    runner/known_faults.cpp
    runner/main.cpp
    runner/options.cpp
    runner/report.cpp
    runner/supervisor.cpp
    runner/worker.cpp
    support/basics.cpp
    support/blocks.cpp
    support/canvas.cpp
    support/case.cpp
    support/checks.cpp
    support/coverage.cpp
    support/image.cpp
    support/probe.cpp
    support/process.cpp
    support/test.cpp
    support/texel.cpp
    support/texture_model.cpp
    cases/bindings.cpp
    cases/blending.cpp
    cases/buffers.cpp
    cases/bundles.cpp
    cases/compressed.cpp
    cases/compute.cpp
    cases/depth_stencil.cpp
    cases/device.cpp
    cases/draws.cpp
    cases/formats.cpp
    cases/fragments.cpp
    cases/image_operations.cpp
    cases/lifetime.cpp
    cases/multisampling.cpp
    cases/ordering.cpp
    cases/passes.cpp
    cases/points_and_lines.cpp
    cases/queries.cpp
    cases/refusals.cpp
    cases/robustness.cpp
    cases/samplers.cpp
    cases/scale.cpp
    cases/shaders.cpp
    cases/storage.cpp
    cases/tessellation.cpp
    cases/textures.cpp
    cases/triangles.cpp
)
target_include_directories(polygfx-conformance PRIVATE .)
target_link_libraries(polygfx-conformance PRIVATE
    polygfx::polygfx polygfx::glsl Boost::unit_test_framework CLI11::CLI11 nlohmann_json::nlohmann_json PNG::PNG
    Threads::Threads)
target_compile_definitions(polygfx-conformance PRIVATE BOOST_TEST_DYN_LINK)
# Nothing here is timed, and optimising it would take longer than running it.
target_compile_options(polygfx-conformance PRIVATE -O0)
install(TARGETS polygfx-conformance COMPONENT polygfx-tools)

if(NOT POLYGFX_BUILD_TESTS)
    return()
endif()

set(test_environment "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")

# polygfx_add_conformance(NAME BACKEND [ARGUMENTS...]): CTest runs the suite as conformance-NAME, if that backend is built.
function(polygfx_add_conformance name backend)
    string(REGEX REPLACE ":.*" "" plugin "${backend}")
    if(TARGET polygfx-backend-${plugin})
        add_test(NAME conformance-${name} COMMAND polygfx-conformance --backend ${backend} --pictures failures-${name} ${ARGN})
        # Ours claim every format that a case takes for granted, so a skip for want of one is a claim that was dropped.
        set_tests_properties(conformance-${name} PROPERTIES
            TIMEOUT 1800 ENVIRONMENT "${test_environment}" FAIL_REGULAR_EXPRESSION "skipped [^\n]*can't use the format")
    endif()
endfunction()

polygfx_add_conformance(software software --no-skips)
polygfx_add_conformance(software-isolated software:isolate=1 --no-skips)
polygfx_add_conformance(opengl opengl:version=4.5)
polygfx_add_conformance(opengl-3.3 opengl:version=3.3)
polygfx_add_conformance(virgl-local virgl:transport=local)
if(TEST conformance-virgl-local) # Mesa 22 gives a destroyed object's name out again only if told to, unlike other drivers.
    set_property(TEST conformance-virgl-local APPEND PROPERTY ENVIRONMENT force_gl_names_reuse=true)
endif()
polygfx_add_conformance(vulkan vulkan)
polygfx_add_conformance(vulkan-staged vulkan:memory=staged)

add_subdirectory(self)
