if(NOT TARGET polygfx-software-jit)
    return()
endif()

polygfx_add_test(software
    SOURCES
        jit_support.cpp
        jit_test.cpp
        math_test.cpp
        runtime_test.cpp
        tessellator_test.cpp
    LIBRARIES
        polygfx-software-geometry
        polygfx-software-jit)

add_subdirectory(device)
