# A user's project on an installed polygfx. It sets no language standard.
cmake_minimum_required(VERSION 3.22)
project(found LANGUAGES C)

find_package(polygfx 1.0 REQUIRED)
add_executable(triangle ../../support/triangle.c)
target_link_libraries(triangle PRIVATE polygfx::polygfx polygfx::glsl)

if(COMPONENTS)
    enable_language(CXX)
    find_package(polygfx 1.0 REQUIRED COMPONENTS ${COMPONENTS})
    foreach(name IN LISTS COMPONENTS)
        add_executable(${name} ${name}.cpp)
        target_link_libraries(${name} PRIVATE polygfx::${name})
    endforeach()
endif()
