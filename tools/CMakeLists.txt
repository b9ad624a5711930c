find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(Codecs REQUIRED IMPORTED_TARGET draco libturbojpeg libwebp)

# All of the command but its subcommands, as a library that the tests can reach.
add_library(polygfx-tools STATIC
    bench/compute.cpp
    bench/interface.cpp
    bench/layers.cpp
    bench/model.cpp
    bench/race.cpp
    bench/report.cpp
    bench/solids.cpp
    gltf/accessors.cpp
    gltf/animations.cpp
    gltf/compression.cpp
    gltf/document.cpp
    gltf/materials.cpp
    gltf/meshes.cpp
    gltf/nodes.cpp
    gltf/reader.cpp
    gltf/uri.cpp
    image/difference.cpp
    image/image.cpp
    image/jpeg.cpp
    image/png.cpp
    image/webp.cpp
    offline/batch.cpp
    offline/job.cpp
    offline/list.cpp
    offline/outputs.cpp
    offline/studio.cpp
    offline/worker.cpp
    renderer/geometry.cpp
    renderer/materials.cpp
    renderer/pipelines.cpp
    renderer/scene_renderer.cpp
    renderer/target.cpp
    scene/bounds.cpp
    scene/camera.cpp
    scene/pose.cpp
    scene/showcase.cpp
    support/command_line.cpp
    support/devices.cpp
    support/failure.cpp
    support/files.cpp
    support/json.cpp
    support/parallel.cpp
    support/process.cpp)
target_include_directories(polygfx-tools PUBLIC .)
target_link_libraries(polygfx-tools
    PUBLIC polygfx::polygfx fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads
    PUBLIC PNG::PNG PkgConfig::Codecs meshoptimizer::meshoptimizer
    PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})
# Scene data must be the same bytes on every machine, so no multiply and add may be fused.
target_compile_options(polygfx-tools PRIVATE -ffp-contract=off)
# Optimising CLI11 takes longer than any other file here, and saves microseconds.
set_source_files_properties(support/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
polygfx_embed_shaders(polygfx-tools
    bench/shaders/fill.frag
    bench/shaders/interface.frag
    bench/shaders/interface.vert
    bench/shaders/layer.vert
    bench/shaders/overdraw.frag
    bench/shaders/product.comp
    bench/shaders/shading.frag
    bench/shaders/solid.frag
    bench/shaders/solid.vert
    renderer/shaders/backdrop.frag
    renderer/shaders/backdrop.vert
    renderer/shaders/data.frag
    renderer/shaders/surface.frag
    renderer/shaders/surface.vert)

add_executable(polygfx-cli
    main.cpp
    commands/backends.cpp
    commands/bench.cpp
    commands/compare.cpp
    commands/conformance.cpp
    commands/render.cpp
    commands/replay.cpp
    commands/shader.cpp
    commands/view.cpp
    shader/compiler.cpp
    shader/interface.cpp
    shader/scaffold.cpp
    shader/varyings.cpp)
target_link_libraries(polygfx-cli PRIVATE polygfx-tools polygfx-replay polygfx-shader-reflect)
set_target_properties(polygfx-cli PROPERTIES OUTPUT_NAME polygfx)
install(TARGETS polygfx-cli COMPONENT polygfx-tools)

add_dependencies(polygfx-cli polygfx-layer-isolate) # It lists backends through it.

# polygfx-glsl is loaded only by the command that needs it, which says so if the library was left out.
target_include_directories(polygfx-cli PRIVATE "${PROJECT_SOURCE_DIR}/shader/glsl/include")
set_source_files_properties(shader/compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS "POLYGFX_GLSL_LIBRARY=\"libpolygfx-glsl.so.${PROJECT_VERSION_MAJOR}\"")
if(TARGET polygfx-glsl)
    add_dependencies(polygfx-cli polygfx-glsl)
endif()

add_subdirectory(imgui)
add_subdirectory(replay)
add_subdirectory(viewer)
