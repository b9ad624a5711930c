add_library(polygfx-shader-robust STATIC indices.cpp rewriter.cpp texture_sizes.cpp)
target_include_directories(polygfx-shader-robust
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
