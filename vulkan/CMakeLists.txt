find_path(POLYGFX_VULKAN_INCLUDE vulkan/vulkan_core.h)
find_path(POLYGFX_VOLK_INCLUDE volk.c)
find_path(POLYGFX_SPIRV_INCLUDE spirv/unified1/spirv.hpp)
find_program(POLYGFX_GLSLANG glslangValidator)
if(NOT (POLYGFX_VULKAN_INCLUDE AND POLYGFX_VOLK_INCLUDE AND POLYGFX_SPIRV_INCLUDE AND POLYGFX_GLSLANG))
    message(STATUS "Leaving out the vulkan backend: it needs libvulkan-dev, libvulkan-volk-dev, spirv-headers and glslang-tools")
    return()
endif()

# All but the entry point, so that the unit tests can link it.
add_library(polygfx-vulkan STATIC
    adapter.cpp
    backend.cpp
    barriers.cpp
    bindings.cpp
    buffer.cpp
    device.cpp
    driver_libraries.cpp
    formats.cpp
    frame.cpp
    instance.cpp
    limits.cpp
    memory.cpp
    mipmaps.cpp
    pipeline.cpp
    queue.cpp
    range_allocator.cpp
    result.cpp
    ring.cpp
    sampler.cpp
    scopes.cpp
    shader_module.cpp
    surface.cpp
    texture.cpp
    transfers.cpp
    volk.c
    workarounds.cpp)
target_include_directories(polygfx-vulkan INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(polygfx-vulkan SYSTEM PUBLIC
    "${POLYGFX_VULKAN_INCLUDE}" "${POLYGFX_VOLK_INCLUDE}" "${POLYGFX_SPIRV_INCLUDE}")
target_link_libraries(polygfx-vulkan PUBLIC polygfx::backend-abi polygfx-shader-robust Threads::Threads ${CMAKE_DL_LIBS})
polygfx_embed_shaders(polygfx-vulkan shaders/mipmap.vert shaders/mipmap.frag)

polygfx_add_plugin(backend vulkan entry.cpp)
target_link_libraries(polygfx-backend-vulkan PRIVATE polygfx-vulkan)
polygfx_install_plugin(polygfx-backend-vulkan polygfx-backend-vulkan)
