if(NOT TARGET polygfx-backend-virgl)
    return()
endif()

polygfx_add_test(virgl
    SOURCES device_test.cpp fake_server.cpp faults_test.cpp
    LIBRARIES polygfx polygfx::glsl polygfx-test-support)
target_include_directories(test-virgl PRIVATE "${PROJECT_SOURCE_DIR}")
add_dependencies(test-virgl polygfx-backend-virgl)

if(NOT POLYGFX_BUILD_TOOLS)
    return()
endif()

# For scripts/virgl-guest.
find_package(PNG REQUIRED)
add_executable(test-virgl-screen screen.cpp)
target_link_libraries(test-virgl-screen PRIVATE polygfx PNG::PNG)
