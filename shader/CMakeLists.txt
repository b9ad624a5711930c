find_package(SPIRV-Tools REQUIRED)

add_subdirectory(reflect)
add_subdirectory(robust)
add_subdirectory(glsl)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/ir/CMakeLists.txt")
    add_subdirectory(ir)
endif()
