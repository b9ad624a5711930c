# glslang's package names these without finding them.
find_package(SPIRV-Tools-opt QUIET)
find_package(SPIRV-Tools-link QUIET)
find_package(glslang QUIET)
if(NOT glslang_FOUND)
    message(STATUS "polygfx-glsl is left out: it needs glslang (glslang-dev)")
    return()
endif()

add_library(polygfx-glsl SHARED api.cpp compile.cpp link.cpp messages.cpp modernize.cpp sources.cpp token_meter.cpp)
target_include_directories(polygfx-glsl PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(polygfx-glsl
    PUBLIC polygfx::backend-abi
    PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)

# See token_hooks.cpp. The linker can redirect only the calls inside a static library.
get_target_property(glslang_type glslang::glslang TYPE)
if(glslang_type STREQUAL "STATIC_LIBRARY")
    target_sources(polygfx-glsl PRIVATE token_hooks.cpp)
    target_link_options(polygfx-glsl PRIVATE
        LINKER:--wrap=_ZN7glslang10TPpContext8tokenizeERNS_8TPpTokenE
        LINKER:--wrap=_ZN7glslang10TPpContext11TokenStream8putTokenEiPNS_8TPpTokenE
        LINKER:--wrap=_ZN7glslang10TPpContext11TokenStream8getTokenERNS_17TParseContextBaseEPNS_8TPpTokenE)
else()
    message(STATUS "polygfx-glsl won't limit macro expansion or nesting: that needs glslang as a static library")
endif()
if(POLYGFX_SANITIZER STREQUAL address)
    target_compile_options(polygfx-glsl PRIVATE -fno-sanitize=vptr) # glslang is built without type information.
endif()

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(polygfx-glsl PRIVATE LINKER:--no-undefined LINKER:--gc-sections "LINKER:--version-script=${exports}")
set_target_properties(polygfx-glsl PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${exports}")

polygfx_install_library(polygfx-glsl
    DESCRIPTION "Compiles GLSL to SPIR-V for polygfx"
    RUNTIME libpolygfx-glsl1 DEVELOPMENT libpolygfx-dev
    REQUIRES polygfx-backend-abi LIBS [[-L${libdir}]] -lpolygfx-glsl)
