add_library(polygfx-software-texture STATIC
    access_routine.cpp
    addressing.cpp
    block_compression.cpp
    bptc.cpp
    float_filter.cpp
    format_abilities.cpp
    image_library.cpp
    image_operation.cpp
    interior_filter.cpp
    level_of_detail.cpp
    mipmaps.cpp
    packed_filter.cpp
    routine.cpp
    sample_routine.cpp
    texel_access.cpp
    texel_codec.cpp
    texture.cpp)
target_link_libraries(polygfx-software-texture PUBLIC polygfx-software-common polygfx-software-jit polygfx-software-runtime)
