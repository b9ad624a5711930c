find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(window_systems REQUIRED IMPORTED_TARGET glfw3 wayland-client xcb)
pkg_get_variable(protocols wayland-protocols pkgdatadir)
find_program(POLYGFX_WAYLAND_SCANNER wayland-scanner REQUIRED)

set(xdg_shell "${protocols}/stable/xdg-shell/xdg-shell.xml")
add_custom_command(
    OUTPUT xdg-shell.h xdg-shell.c
    COMMAND "${POLYGFX_WAYLAND_SCANNER}" client-header "${xdg_shell}" xdg-shell.h
    COMMAND "${POLYGFX_WAYLAND_SCANNER}" private-code "${xdg_shell}" xdg-shell.c
    VERBATIM)

add_executable(test-windows desktops.cpp swapchain_test.cpp windows_test.cpp xdg-shell.c xdg-shell.h)
target_include_directories(test-windows SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test-windows PRIVATE polygfx-test-main polygfx-test-support polygfx PNG::PNG
    PkgConfig::window_systems)
target_compile_options(test-windows PRIVATE -O0)
polygfx_embed_shaders(test-windows shaders/quadrants.vert shaders/quadrants.frag)
add_dependencies(test-windows polygfx-present-x11 polygfx-present-wayland)
if(TARGET polygfx-immediate)
    target_sources(test-windows PRIVATE immediate_test.cpp)
    target_link_libraries(test-windows PRIVATE polygfx::immediate)
endif()

foreach(backend IN ITEMS software opengl vulkan software:isolate=1)
    string(REPLACE ":isolate=1" "-isolated" name "${backend}")
    add_test(NAME windows-${name} COMMAND test-windows)
    set_tests_properties(windows-${name} PROPERTIES
        TIMEOUT 600 ENVIRONMENT "POLYGFX_BACKEND=${backend};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endforeach()

# Its windows are shown by reading back, as software's are, so only the cases that remake or drop the texture run.
if(TARGET polygfx-backend-virgl)
    add_test(NAME windows-virgl COMMAND test-windows --run_test=*resize*,a_minimised_window*,a_window_closed*)
    set_tests_properties(windows-virgl PROPERTIES TIMEOUT 600
        ENVIRONMENT "POLYGFX_BACKEND=virgl:transport=local;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endif()
