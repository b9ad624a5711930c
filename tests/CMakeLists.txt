find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

add_library(polygfx-test-main STATIC main.cpp)
target_link_libraries(polygfx-test-main PUBLIC Boost::unit_test_framework Threads::Threads)
target_compile_definitions(polygfx-test-main PUBLIC BOOST_TEST_DYN_LINK)

add_library(polygfx-test-support INTERFACE)
target_include_directories(polygfx-test-support INTERFACE support)

add_subdirectory(abi)
add_subdirectory(sdk)
add_subdirectory(loader)
add_subdirectory(shader)
add_subdirectory(frontend)
add_subdirectory(software)
add_subdirectory(vulkan)
if(POLYGFX_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
