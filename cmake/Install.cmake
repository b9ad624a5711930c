# How things are installed. Each install component is named for the Debian package that it becomes (see Debian.cmake).
# No installed file holds an absolute path into the tree, so the tree can be moved.

include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libpolygfx1)
set(polygfx_cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/polygfx")

file(RELATIVE_PATH libraries_from_programs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/${libraries_from_programs}")

# polygfx_install_plugin(TARGET COMPONENT): beside libpolygfx, which looks for it there.
function(polygfx_install_plugin target component)
    install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT ${component})
    set_property(GLOBAL APPEND PROPERTY POLYGFX_PLUGINS ${target})
endfunction()

# polygfx_install_library(TARGET DESCRIPTION text DEVELOPMENT component [RUNTIME component] [PARTS targets...]
#                         [REQUIRES modules...] [LIBS flags...])
#
# Installs the target polygfx-NAME with the headers in ./include, as polygfx::NAME for CMake and as polygfx-NAME for
# pkg-config. PARTS are the static libraries of an interface target. REQUIRES and LIBS go in the pkg-config file.
function(polygfx_install_library target)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "DESCRIPTION;DEVELOPMENT;RUNTIME" "PARTS;REQUIRES;LIBS")
    string(REGEX REPLACE "^polygfx-" "" name ${target})
    add_library(polygfx::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    # For a user's C++ sources. Where a folder has not enabled C++, CMake would fail for want of a compiler to ask.
    target_compile_features(${target} INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>")

    set(development COMPONENT ${library_DEVELOPMENT})
    if(library_RUNTIME)
        set(shared LIBRARY COMPONENT ${library_RUNTIME} NAMELINK_COMPONENT ${library_DEVELOPMENT})
    else()
        set(shared "")
    endif()
    install(TARGETS ${target} ${library_PARTS} EXPORT ${target} ARCHIVE ${development} ${shared}
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${target} NAMESPACE polygfx:: FILE ${name}-targets.cmake DESTINATION "${polygfx_cmake_folder}"
            ${development})
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
        install(DIRECTORY include/ TYPE INCLUDE ${development})
    endif()

    set(folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
    file(RELATIVE_PATH headers_from_here "${folder}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(JOIN library_REQUIRES ", " requires)
    list(JOIN library_LIBS " " libs)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in" ${target}.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${target}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig"
            ${development})
endfunction()

# What find_package(polygfx) reads. It goes with the ABI's headers, which every other library needs.
write_basic_package_version_file(polygfx-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/polygfx-config.cmake "${PROJECT_BINARY_DIR}/polygfx-config-version.cmake"
              cmake/Plugins.cmake cmake/backend.map cmake/layer.map
        DESTINATION "${polygfx_cmake_folder}" COMPONENT libpolygfx-backend-dev)
install(DIRECTORY plugins/template DESTINATION "${CMAKE_INSTALL_DATADIR}/polygfx" COMPONENT libpolygfx-backend-dev
        PATTERN build EXCLUDE)
# The manual goes with them too, so it reaches both backend authors and programmers.
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/polygfx" COMPONENT libpolygfx-backend-dev)
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/polygfx" COMPONENT libpolygfx-backend-dev)
