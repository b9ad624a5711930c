# `cpack` in the build folder makes a Debian package of each install component. dpkg-shlibdeps finds the libraries that
# a package links; those that it loads at run time are named here.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "The polygfx authors" CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
set(CPACK_COMPONENTS_ALL "")

# polygfx_add_package(NAME TARGET SECTION DESCRIPTION [WITH packages...] [DEPENDS ...] [RECOMMENDS ...] [SUGGESTS ...])
# The package is made if TARGET is built. WITH names those of ours that it needs, in this very version.
function(polygfx_add_package name target section description)
    if(NOT TARGET ${target})
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 4 package "" "" "WITH;DEPENDS;RECOMMENDS;SUGGESTS")
    foreach(ours IN LISTS package_WITH)
        if(ours IN_LIST CPACK_COMPONENTS_ALL)
            list(APPEND package_DEPENDS "${ours} (= ${PROJECT_VERSION})")
        endif()
    endforeach()

    string(TOUPPER "CPACK_DEBIAN_${name}" prefix)
    foreach(field IN ITEMS DEPENDS RECOMMENDS SUGGESTS)
        list(JOIN package_${field} ", " value)
        set(${prefix}_PACKAGE_${field} "${value}" PARENT_SCOPE)
    endforeach()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL SHARED_LIBRARY AND section STREQUAL libs)
        # For packages that others build on it. CPack could write this, but would warn that each plugin has no soname.
        set(shlibs "${PROJECT_BINARY_DIR}/debian/${name}/shlibs")
        file(WRITE "${shlibs}" "lib${target} ${PROJECT_VERSION_MAJOR} ${name} (>= ${PROJECT_VERSION})\n")
        set(${prefix}_PACKAGE_CONTROL_EXTRA "${shlibs}" PARENT_SCOPE)
    endif()
    set(${prefix}_PACKAGE_NAME ${name} PARENT_SCOPE)
    set(${prefix}_PACKAGE_SECTION ${section} PARENT_SCOPE)
    set(${prefix}_DESCRIPTION "${description}" PARENT_SCOPE)
    set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${name} PARENT_SCOPE)
    install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/${name}" RENAME copyright COMPONENT ${name})
endfunction()

set(any_backend "polygfx-backend-software | polygfx-backend-vulkan | polygfx-backend-opengl | polygfx-backend-virgl")
set(presenters polygfx-present-x11 polygfx-present-wayland polygfx-present-kms)

polygfx_add_package(libpolygfx1 polygfx libs "The library, with its layers for capture and isolation."
    RECOMMENDS "${any_backend}" SUGGESTS ${presenters})
polygfx_add_package(libpolygfx-glsl1 polygfx-glsl libs "The library that compiles GLSL to SPIR-V.")

polygfx_add_package(polygfx-backend-software polygfx-backend-software libs "The backend that draws on the CPU."
    WITH libpolygfx1 SUGGESTS ${presenters})
polygfx_add_package(polygfx-backend-vulkan polygfx-backend-vulkan libs "The backend for Vulkan 1.3 drivers."
    WITH libpolygfx1 DEPENDS libvulkan1 RECOMMENDS "mesa-vulkan-drivers | vulkan-icd"
    SUGGESTS vulkan-validationlayers)
# The last three are loaded only for a window, and a program that has one has loaded its own system's.
polygfx_add_package(polygfx-backend-opengl polygfx-backend-opengl libs "The backend for OpenGL 3.3 and later."
    WITH libpolygfx1 DEPENDS libegl1 RECOMMENDS libgl1-mesa-dri libx11-xcb1 libwayland-client0 libwayland-egl1)
# A guest needs no driver. Only the local transport loads these two.
polygfx_add_package(polygfx-backend-virgl polygfx-backend-virgl libs "The backend for a virtual machine's virtio GPU."
    WITH libpolygfx1 SUGGESTS libvirglrenderer1 libegl1 ${presenters})
polygfx_add_package(polygfx-backend-mock polygfx-backend-mock libs "The backend that draws nothing, for tests."
    WITH libpolygfx1)
foreach(presenter IN LISTS presenters)
    string(REPLACE polygfx-present- "" system ${presenter})
    polygfx_add_package(${presenter} ${presenter} libs "Windows on ${system}, for backends that have none of their own."
        WITH libpolygfx1)
endforeach()

polygfx_add_package(polygfx-tools polygfx-cli graphics "The polygfx command and the conformance suite."
    WITH libpolygfx1 libpolygfx-glsl1 RECOMMENDS "${any_backend}" SUGGESTS polygfx-view)
polygfx_add_package(polygfx-view polygfx-view graphics "The glTF viewer, which is the command polygfx view."
    WITH polygfx-tools RECOMMENDS polygfx-present-x11 polygfx-present-wayland)

polygfx_add_package(libpolygfx-backend-dev polygfx-backend-abi libdevel "The headers and template for writing a backend."
    SUGGESTS polygfx-tools libpolygfx-shader-dev)
polygfx_add_package(libpolygfx-shader-dev polygfx-shader libdevel "SPIR-V reflection and lowering, for backends."
    WITH libpolygfx-backend-dev DEPENDS spirv-tools libspirv-cross-c-shared-dev)
polygfx_add_package(libpolygfx-dev polygfx libdevel "The headers and static libraries for programs."
    WITH libpolygfx1 libpolygfx-glsl1 libpolygfx-backend-dev SUGGESTS libglfw3-dev libimgui-dev)

include(CPack)
