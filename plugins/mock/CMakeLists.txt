# <polygfx/mock.h>, and the folder of the plugins that only tests load.
add_library(polygfx-mock-control INTERFACE)
target_include_directories(polygfx-mock-control INTERFACE include)
target_link_libraries(polygfx-mock-control INTERFACE polygfx::backend-abi)
target_compile_definitions(polygfx-mock-control INTERFACE "POLYGFX_TEST_BACKENDS=\"${PROJECT_BINARY_DIR}/test-backends\"")
