add_library(polygfx-shader-reflect INTERFACE)
target_include_directories(polygfx-shader-reflect INTERFACE include)
target_link_libraries(polygfx-shader-reflect INTERFACE polygfx::backend-abi)
