add_library(polygfx-mock-core OBJECT backend.cpp configuration.cpp describe.cpp device.cpp lifetimes.cpp)
target_include_directories(polygfx-mock-core PUBLIC include)
target_link_libraries(polygfx-mock-core PUBLIC polygfx::backend-abi Threads::Threads)

polygfx_add_plugin(backend mock plugin.cpp)
target_link_libraries(polygfx-backend-mock PRIVATE polygfx-mock-core)
polygfx_install_plugin(polygfx-backend-mock polygfx-backend-mock)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT libpolygfx-dev)

if(POLYGFX_BUILD_TESTS)
    set(test_backends "${PROJECT_BINARY_DIR}/test-backends")
    polygfx_add_plugin(backend mock-minimal minimal_plugin.cpp)
    target_link_libraries(polygfx-backend-mock-minimal PRIVATE polygfx-mock-core)
    set_target_properties(polygfx-backend-mock-minimal PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${test_backends}")

    # What a test links to use the mocks: <polygfx/mock.h>, and the folder of the plugins that only tests load.
    add_library(polygfx-mock-control INTERFACE)
    target_include_directories(polygfx-mock-control INTERFACE include)
    target_link_libraries(polygfx-mock-control INTERFACE polygfx::backend-abi)
    target_compile_definitions(polygfx-mock-control INTERFACE "POLYGFX_TEST_BACKENDS=\"${test_backends}\"")
    add_dependencies(polygfx-mock-control polygfx-backend-mock polygfx-backend-mock-minimal)
endif()
