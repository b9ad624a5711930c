# A user's project in C that fetches polygfx from URL, and checks that nothing of polygfx's build leaks into its own.
cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES C)

include(FetchContent)
FetchContent_Declare(polygfx GIT_REPOSITORY "${URL}" GIT_TAG main)
FetchContent_MakeAvailable(polygfx)

add_executable(triangle ../../support/triangle.c)
target_link_libraries(triangle PRIVATE polygfx::polygfx polygfx::glsl)

foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS C_STANDARD C_VISIBILITY_PRESET
                          POSITION_INDEPENDENT_CODE RUNTIME_OUTPUT_DIRECTORY INSTALL_RPATH)
    get_target_property(value triangle ${property})
    if(value)
        message(FATAL_ERROR "polygfx gave our program the ${property} ${value}")
    endif()
endforeach()
foreach(target IN ITEMS polygfx-cli polygfx-test-main example-triangle polygfx-backend-vulkan polygfx-backend-mock)
    if(TARGET ${target})
        message(FATAL_ERROR "we did not ask for ${target}")
    endif()
endforeach()
if(NOT TARGET polygfx::shader OR NOT TARGET polygfx::immediate OR NOT COMMAND polygfx_add_plugin)
    message(FATAL_ERROR "a fetched polygfx lacks what an installed one has")
endif()
