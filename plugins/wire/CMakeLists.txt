add_library(polygfx-wire STATIC command_check.cpp reader.cpp writer.cpp)
target_include_directories(polygfx-wire PUBLIC include)
target_link_libraries(polygfx-wire PUBLIC polygfx::backend-abi)
