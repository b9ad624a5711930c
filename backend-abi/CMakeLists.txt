add_library(polygfx-backend-abi INTERFACE)
add_library(polygfx::backend-abi ALIAS polygfx-backend-abi)
target_include_directories(polygfx-backend-abi INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
install(DIRECTORY include/ TYPE INCLUDE)
