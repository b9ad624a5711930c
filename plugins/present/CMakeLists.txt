add_library(polygfx-present-abi INTERFACE)
target_include_directories(polygfx-present-abi INTERFACE include)
target_link_libraries(polygfx-present-abi INTERFACE polygfx::backend-abi)
