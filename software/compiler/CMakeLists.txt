add_library(polygfx-software-compiler STATIC
    emit_arithmetic.cpp emit_control_flow.cpp emit_group.cpp emit_image.cpp emit_memory.cpp lane_analysis.cpp
    region.cpp shader_emitter.cpp)
target_link_libraries(polygfx-software-compiler PUBLIC polygfx-shader-ir polygfx-software-jit polygfx-software-texture)
