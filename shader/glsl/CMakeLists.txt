add_library(polygfx-glsl INTERFACE)
target_include_directories(polygfx-glsl INTERFACE include)
target_link_libraries(polygfx-glsl INTERFACE polygfx::backend-abi)
add_library(polygfx::glsl ALIAS polygfx-glsl)
