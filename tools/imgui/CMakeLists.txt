pkg_check_modules(ImGui QUIET IMPORTED_TARGET imgui)
if(NOT ImGui_FOUND)
    message(STATUS "polygfx-imgui is left out: it needs Dear ImGui (libimgui-dev)")
    return()
endif()

# Static, since it must share the program's own copy of ImGui.
add_library(polygfx-imgui STATIC renderer.cpp)
target_include_directories(polygfx-imgui PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(polygfx-imgui PUBLIC polygfx::polygfx PkgConfig::ImGui)
polygfx_embed_shaders(polygfx-imgui shaders/imgui.frag shaders/imgui.vert)

polygfx_install_library(polygfx-imgui
    DESCRIPTION "Draws Dear ImGui through polygfx"
    DEVELOPMENT libpolygfx-dev
    REQUIRES polygfx imgui LIBS [[-L${libdir}]] -lpolygfx-imgui)
