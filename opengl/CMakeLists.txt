find_path(POLYGFX_EGL_INCLUDE EGL/egl.h)
find_path(POLYGFX_GL_INCLUDE GL/glcorearb.h)
find_path(POLYGFX_XCB_INCLUDE xcb/xcb.h)
find_path(POLYGFX_WAYLAND_INCLUDE wayland-egl-core.h)
find_package(spirv_cross_core QUIET)
find_package(spirv_cross_glsl QUIET)
find_package(SPIRV-Tools QUIET)
find_package(SPIRV-Tools-opt QUIET)
if(NOT (POLYGFX_EGL_INCLUDE AND POLYGFX_GL_INCLUDE AND POLYGFX_XCB_INCLUDE AND POLYGFX_WAYLAND_INCLUDE
        AND TARGET spirv-cross-glsl AND TARGET SPIRV-Tools-opt))
    message(STATUS "Leaving out the opengl backend: it needs libegl-dev, libgl-dev, libxcb1-dev, libwayland-dev, "
                   "libspirv-cross-c-shared-dev and spirv-tools")
    return()
endif()

# All but the entry point, so that the unit tests can link it.
add_library(polygfx-opengl STATIC
    adapter.cpp
    backend.cpp
    bindings.cpp
    context.cpp
    device.cpp
    egl.cpp
    formats.cpp
    frame.cpp
    framebuffers.cpp
    glsl/blocks.cpp
    glsl/interface.cpp
    glsl/stand_ins.cpp
    glsl/textures.cpp
    glsl/translate.cpp
    glsl/translator.cpp
    linker.cpp
    messages.cpp
    pass_bindings.cpp
    pipeline.cpp
    program.cpp
    queue.cpp
    render_pass.cpp
    surface.cpp
    texture.cpp
    transfers.cpp
    window.cpp
    window_display.cpp)
target_include_directories(polygfx-opengl INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(polygfx-opengl SYSTEM PUBLIC
    "${POLYGFX_EGL_INCLUDE}" "${POLYGFX_GL_INCLUDE}" "${POLYGFX_XCB_INCLUDE}" "${POLYGFX_WAYLAND_INCLUDE}")
target_link_libraries(polygfx-opengl
    PUBLIC polygfx::backend-abi Threads::Threads
    PRIVATE polygfx-shader-robust spirv-cross-glsl SPIRV-Tools-opt ${CMAKE_DL_LIBS})

polygfx_add_plugin(backend opengl entry.cpp)
target_link_libraries(polygfx-backend-opengl PRIVATE polygfx-opengl)
polygfx_install_plugin(polygfx-backend-opengl polygfx-backend-opengl)
