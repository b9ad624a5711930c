if(NOT TARGET polygfx-vulkan)
    return()
endif()

polygfx_add_test(vulkan-parts
    SOURCES barriers_test.cpp memory_test.cpp ring_test.cpp
    LIBRARIES polygfx-vulkan)
