add_library(polygfx-virgl-tgsi STATIC
    assembly.cpp emit_arithmetic.cpp emit_control_flow.cpp emit_interface.cpp emit_memory.cpp emit_texture.cpp
    translate.cpp)
target_link_libraries(polygfx-virgl-tgsi PUBLIC polygfx-shader-ir)
