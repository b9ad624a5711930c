find_package(LLVM 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(NOT LLVM_FOUND)
    message(STATUS "The software backend is left out: LLVM 19 was not found (Debian: llvm-19-dev)")
    return()
endif()

# What every part of the backend is compiled with. Fused multiply-adds are placed by us, so that results don't depend on
# the instruction set.
add_library(polygfx-software-common INTERFACE)
target_include_directories(polygfx-software-common INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(polygfx-software-common INTERFACE -ffp-contract=off -fno-math-errno)
target_link_libraries(polygfx-software-common INTERFACE polygfx::backend-abi Threads::Threads)

add_subdirectory(runtime)
add_subdirectory(jit)
add_subdirectory(texture)
add_subdirectory(compiler)
add_subdirectory(compute)
add_subdirectory(raster)

add_library(polygfx-software-geometry STATIC
    geometry/assembler.cpp geometry/binner.cpp geometry/bins.cpp geometry/clipper.cpp geometry/geometry_worker.cpp
    geometry/tessellator.cpp geometry/topology.cpp)
target_link_libraries(polygfx-software-geometry PUBLIC polygfx-software-runtime polygfx-shader-ir)

polygfx_add_plugin(backend software
    backend.cpp settings.cpp
    execute/attachments.cpp execute/compute_commands.cpp execute/executor.cpp execute/pass_renderer.cpp
    execute/queue.cpp execute/render_commands.cpp execute/transfer_commands.cpp
    pipeline/blend.cpp pipeline/color_output.cpp pipeline/fragment_inputs.cpp pipeline/fragment_packet.cpp
    pipeline/fragment_routine.cpp pipeline/raster_state.cpp pipeline/render_pipeline.cpp pipeline/resolve_routine.cpp
    pipeline/stage_source.cpp pipeline/tessellation_routines.cpp pipeline/vertex_output.cpp pipeline/vertex_routine.cpp)
target_link_libraries(polygfx-backend-software PRIVATE
    polygfx-software-geometry polygfx-software-compute polygfx-software-compiler polygfx-software-texture
    polygfx-software-jit polygfx-software-runtime polygfx-software-raster)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS
    "POLYGFX_DRIVER_NAME=\"polygfx ${PROJECT_VERSION}, LLVM ${LLVM_PACKAGE_VERSION}\"")
polygfx_install_plugin(polygfx-backend-software polygfx-backend-software)
