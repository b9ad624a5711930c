add_library(polygfx-shader-robust STATIC robust.cpp)
target_include_directories(polygfx-shader-robust PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
