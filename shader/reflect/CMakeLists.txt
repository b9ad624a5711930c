find_package(spirv_cross_core REQUIRED)

add_library(polygfx-shader-reflect STATIC
    bindings.cpp
    capabilities.cpp
    constants.cpp
    entry_point.cpp
    image_rules.cpp
    instructions.cpp
    limits.cpp
    module.cpp
    sizes.cpp
    usage.cpp
    validate.cpp
    varyings.cpp)
target_include_directories(polygfx-shader-reflect PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(polygfx-shader-reflect PUBLIC polygfx::backend-abi PRIVATE SPIRV-Tools-static spirv-cross-core)
