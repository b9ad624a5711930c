find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)

add_library(polygfx SHARED
    src/core/arguments.cpp
    src/core/errors.cpp
    src/core/object_table.cpp
    src/core/text.cpp
    src/device/backend.cpp
    src/device/backend_policy.cpp
    src/device/backend_string.cpp
    src/device/backend_survey.cpp
    src/device/checker.cpp
    src/device/content_mover.cpp
    src/device/device.cpp
    src/device/directory.cpp
    src/device/host.cpp
    src/device/layers.cpp
    src/device/log.cpp
    src/device/memory_budget.cpp
    src/device/migration.cpp
    src/device/owners.cpp
    src/device/statistics.cpp
    src/device/switching.cpp
    src/device/version.cpp
    src/encoder/attachments.cpp
    src/encoder/bindings.cpp
    src/encoder/bundle.cpp
    src/encoder/compute_pass.cpp
    src/encoder/draws.cpp
    src/encoder/encoder.cpp
    src/encoder/fast_path.cpp
    src/encoder/render_pass.cpp
    src/encoder/use_set.cpp
    src/frame/commands.cpp
    src/frame/frame.cpp
    src/frame/frame_queue.cpp
    src/frame/mipmap_drawer.cpp
    src/frame/mipmaps.cpp
    src/frame/reads.cpp
    src/frame/recording.cpp
    src/frame/recovery_copies.cpp
    src/frame/writes.cpp
    src/frame/zeroing.cpp
    src/objects/bind_group.cpp
    src/objects/bind_group_layout.cpp
    src/objects/buffer.cpp
    src/objects/compute_pipeline.cpp
    src/objects/creation.cpp
    src/objects/pipeline_layout.cpp
    src/objects/query_set.cpp
    src/objects/region.cpp
    src/objects/render_pipeline.cpp
    src/objects/render_state.cpp
    src/objects/sampler.cpp
    src/objects/shader_module.cpp
    src/objects/stage_interface.cpp
    src/objects/surface.cpp
    src/objects/texture.cpp)
target_include_directories(polygfx PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE src)
target_link_libraries(polygfx PUBLIC polygfx::backend-abi
                              PRIVATE polygfx-loader polygfx-present-abi polygfx-shader-reflect spdlog::spdlog fmt::fmt
                                      Threads::Threads ${CMAKE_DL_LIBS})
polygfx_embed_shaders(polygfx src/shaders/mipmap.vert src/shaders/mipmap_2d.frag src/shaders/mipmap_2d_array.frag
                      src/shaders/mipmap_cube.frag src/shaders/mipmap_cube_array.frag)
set_source_files_properties(src/device/backend_survey.cpp PROPERTIES
                            INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/plugins/isolate/include")
set_source_files_properties(src/device/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS "POLYGFX_VERSION=\"${PROJECT_VERSION}\"")

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(polygfx PRIVATE LINKER:--no-undefined LINKER:--gc-sections "LINKER:--version-script=${exports}")
set_target_properties(polygfx PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                         LINK_DEPENDS "${exports}")

polygfx_install_library(polygfx
    DESCRIPTION "${PROJECT_DESCRIPTION}"
    RUNTIME libpolygfx1 DEVELOPMENT libpolygfx-dev
    REQUIRES polygfx-backend-abi LIBS [[-L${libdir}]] -lpolygfx)
