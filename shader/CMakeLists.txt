find_package(SPIRV-Tools REQUIRED)

add_subdirectory(reflect)
add_subdirectory(robust)
add_subdirectory(glsl)
add_subdirectory(ir)

# polygfx::shader is what a backend outside this tree links. It sees these headers of the IR as <polygfx/shader/ir/*>,
# and none of the rest, so they include only each other.
set(ir_headers ir/link.hpp ir/lower.hpp ir/operations.hpp ir/shader.hpp ir/summary.hpp ir/uniformity.hpp)
set(links "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${links}/polygfx/shader/ir")
foreach(header IN LISTS ir_headers)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${links}/polygfx/shader/${header}" SYMBOLIC)
endforeach()

add_library(polygfx-shader INTERFACE)
target_include_directories(polygfx-shader INTERFACE "$<BUILD_INTERFACE:${links}>")
target_link_libraries(polygfx-shader
    INTERFACE polygfx-shader-reflect polygfx-shader-robust "$<LINK_ONLY:polygfx-shader-ir>")

polygfx_install_library(polygfx-shader
    DESCRIPTION "SPIR-V reflection, clamping and lowering, for polygfx backends"
    DEVELOPMENT libpolygfx-shader-dev
    PARTS polygfx-shader-reflect polygfx-shader-robust polygfx-shader-ir
    REQUIRES polygfx-backend-abi
    LIBS [[-L${libdir}]] -lpolygfx-shader-ir -lpolygfx-shader-reflect -lpolygfx-shader-robust
         -lspirv-cross-core -lSPIRV-Tools)
install(DIRECTORY reflect/include/ robust/include/ TYPE INCLUDE COMPONENT libpolygfx-shader-dev)
install(FILES ${ir_headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/polygfx/shader/ir" COMPONENT libpolygfx-shader-dev)
