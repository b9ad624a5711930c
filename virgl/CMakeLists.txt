find_package(PkgConfig REQUIRED)
pkg_check_modules(POLYGFX_VIRGL_DRM QUIET IMPORTED_TARGET libdrm)
find_path(POLYGFX_VIRGL_INCLUDE virglrenderer.h PATH_SUFFIXES virgl)
find_path(POLYGFX_EGL_INCLUDE EGL/egl.h)
if(NOT (POLYGFX_VIRGL_DRM_FOUND AND POLYGFX_VIRGL_INCLUDE AND POLYGFX_EGL_INCLUDE))
    message(STATUS "Leaving out the virgl backend: it needs libdrm-dev, libvirglrenderer-dev and libegl-dev")
    return()
endif()

add_subdirectory(tgsi)

# libvirglrenderer and EGL are loaded at run time, and only by the local transport.
polygfx_add_plugin(backend virgl
    adapter.cpp
    backend.cpp
    bindings.cpp
    buffer.cpp
    entry.cpp
    formats.cpp
    frame.cpp
    pass_bindings.cpp
    pipeline.cpp
    query_set.cpp
    queue.cpp
    sampler.cpp
    shader_trial.cpp
    surface.cpp
    texture.cpp
    transfers.cpp
    transport/drm.cpp
    transport/local.cpp
    transport/vtest.cpp
    view_copy.cpp)
target_include_directories(polygfx-backend-virgl SYSTEM PRIVATE "${POLYGFX_VIRGL_INCLUDE}" "${POLYGFX_EGL_INCLUDE}")
target_link_libraries(polygfx-backend-virgl PRIVATE
    polygfx-virgl-tgsi PkgConfig::POLYGFX_VIRGL_DRM Threads::Threads ${CMAKE_DL_LIBS})
polygfx_install_plugin(polygfx-backend-virgl polygfx-backend-virgl)
