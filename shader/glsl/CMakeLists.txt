# glslang's package names these without finding them.
find_package(SPIRV-Tools-opt QUIET)
find_package(SPIRV-Tools-link QUIET)
find_package(glslang QUIET)
if(NOT glslang_FOUND)
    message(STATUS "polygfx-glsl is left out: it needs glslang (glslang-dev)")
    return()
endif()

add_library(polygfx-glsl SHARED api.cpp compile.cpp link.cpp messages.cpp modernize.cpp sources.cpp)
add_library(polygfx::glsl ALIAS polygfx-glsl)
target_include_directories(polygfx-glsl PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                               "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(polygfx-glsl
    PUBLIC "$<BUILD_INTERFACE:polygfx::backend-abi>"
    PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(polygfx-glsl PRIVATE LINKER:--no-undefined LINKER:--gc-sections "LINKER:--version-script=${exports}")
set_target_properties(polygfx-glsl PROPERTIES
    EXPORT_NAME glsl VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${exports}")

install(TARGETS polygfx-glsl EXPORT polygfx)
install(DIRECTORY include/ TYPE INCLUDE)
