if(NOT TARGET polygfx-glsl)
    message(STATUS "The immediate layer is left out: it needs polygfx-glsl")
    return()
endif()

# Static, since its interface is C++. It reaches the device through the public API alone.
add_library(polygfx-immediate STATIC
    src/context.cpp src/mesh.cpp src/presenter.cpp src/program.cpp src/recording.cpp src/texture.cpp src/uniforms.cpp)
add_library(polygfx::immediate ALIAS polygfx-immediate)
target_include_directories(polygfx-immediate PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(polygfx-immediate PUBLIC polygfx::polygfx polygfx::glsl)
target_compile_features(polygfx-immediate PUBLIC cxx_std_20)
set_target_properties(polygfx-immediate PROPERTIES EXPORT_NAME immediate)
polygfx_embed_shaders(polygfx-immediate src/present.vert src/present.frag)

install(TARGETS polygfx-immediate EXPORT polygfx)
install(DIRECTORY include/ TYPE INCLUDE)
