add_library(polygfx-backend-abi INTERFACE)
target_include_directories(polygfx-backend-abi INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
polygfx_install_library(polygfx-backend-abi
    DESCRIPTION "The headers for writing a polygfx backend or layer"
    DEVELOPMENT libpolygfx-backend-dev)
