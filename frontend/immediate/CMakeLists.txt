if(NOT TARGET polygfx-glsl)
    message(STATUS "The immediate layer is left out: it needs polygfx-glsl")
    return()
endif()

# Static, since its interface is C++. It reaches the device through the public API alone.
add_library(polygfx-immediate STATIC
    src/context.cpp src/mesh.cpp src/presenter.cpp src/program.cpp src/recording.cpp src/texture.cpp src/uniforms.cpp)
target_include_directories(polygfx-immediate PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(polygfx-immediate PUBLIC polygfx::polygfx polygfx::glsl)
polygfx_embed_shaders(polygfx-immediate src/present.vert src/present.frag)

polygfx_install_library(polygfx-immediate
    DESCRIPTION "Contexts, meshes and uniforms by name, on polygfx"
    DEVELOPMENT libpolygfx-dev
    REQUIRES polygfx polygfx-glsl LIBS [[-L${libdir}]] -lpolygfx-immediate)
