add_library(polygfx-software-compute STATIC compute_program.cpp workgroup_layout.cpp)
target_link_libraries(polygfx-software-compute PUBLIC polygfx-software-compiler)
