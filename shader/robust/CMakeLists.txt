add_library(polygfx-shader-robust STATIC robust.cpp)
target_include_directories(polygfx-shader-robust PUBLIC include)
