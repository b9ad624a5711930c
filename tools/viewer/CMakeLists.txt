# A program of its own, so that the other commands load no window system.
find_package(glfw3 3.3 QUIET)
if(NOT glfw3_FOUND OR NOT TARGET polygfx-imgui)
    message(STATUS "polygfx view is left out: it needs GLFW and Dear ImGui (libglfw3-dev, libimgui-dev)")
    return()
endif()

add_executable(polygfx-view main.cpp panel.cpp window.cpp)
target_link_libraries(polygfx-view PRIVATE polygfx-tools polygfx::imgui glfw)
install(TARGETS polygfx-view COMPONENT polygfx-view)
