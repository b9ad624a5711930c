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

# The endurance cases run on the local transport.
add_test(NAME conformance-virgl-vtest
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_server.sh" $<TARGET_FILE:polygfx-conformance>
        --exclude endurance/ --pictures failures-virgl-vtest)
set_tests_properties(conformance-virgl-vtest PROPERTIES
    TIMEOUT 1800 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")

# For scripts/virgl-guest.
find_package(PNG REQUIRED)
add_executable(test-virgl-screen screen.cpp)
target_link_libraries(test-virgl-screen PRIVATE polygfx PNG::PNG)
