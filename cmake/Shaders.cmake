# polygfx_embed_shaders(TARGET FILES...) compiles GLSL to SPIR-V at build time. For shaders/mesh.vert, a source of TARGET
# may then include "mesh.vert.h", which defines `const uint32_t mesh_vert[]`.
function(polygfx_embed_shaders target)
    find_program(POLYGFX_GLSLANG glslangValidator REQUIRED)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders")
    file(MAKE_DIRECTORY "${folder}")
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER "${name}" variable)
        set(header "${folder}/${name}.h")
        add_custom_command(
            OUTPUT "${header}"
            COMMAND "${POLYGFX_GLSLANG}" --quiet -V --vn ${variable} --depfile "${header}.d" -o "${header}" "${source}"
            DEPENDS "${source}"
            DEPFILE "${header}.d"
            COMMENT "Compiling ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE "${header}")
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
