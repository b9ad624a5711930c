add_library(polygfx-loader INTERFACE)
target_include_directories(polygfx-loader INTERFACE include)
target_link_libraries(polygfx-loader INTERFACE polygfx::backend-abi)
