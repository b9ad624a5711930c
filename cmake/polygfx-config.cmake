# find_package(polygfx [COMPONENTS ...]). Each component NAME is the target polygfx::NAME.
#
#   For programs          polygfx, glsl, immediate, imgui
#   For backend authors   backend-abi, shader; the function polygfx_add_plugin
#
# imgui and shader need other packages, so they must be asked for. The rest are there whenever they are installed. With
# no component named, polygfx is required. polygfx_PLUGIN_DIR is the folder in which this libpolygfx finds plugins.

if(CMAKE_VERSION VERSION_LESS 3.22)
    set(polygfx_FOUND FALSE)
    set(polygfx_NOT_FOUND_MESSAGE "polygfx needs CMake 3.22 or later")
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Plugins.cmake")
get_filename_component(polygfx_PLUGIN_DIR "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

foreach(_polygfx_name IN ITEMS backend-abi polygfx glsl immediate)
    include("${CMAKE_CURRENT_LIST_DIR}/${_polygfx_name}-targets.cmake" OPTIONAL)
endforeach()

if("shader" IN_LIST polygfx_FIND_COMPONENTS)
    set(_polygfx_shader_needs ", or it lacks the packages SPIRV-Tools and spirv_cross_core")
    find_package(SPIRV-Tools QUIET)
    find_package(spirv_cross_core QUIET)
    if(SPIRV-Tools_FOUND AND spirv_cross_core_FOUND)
        include("${CMAKE_CURRENT_LIST_DIR}/shader-targets.cmake" OPTIONAL)
    endif()
endif()

if("imgui" IN_LIST polygfx_FIND_COMPONENTS)
    set(_polygfx_imgui_needs ", or it lacks the pkg-config module imgui")
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(ImGui QUIET IMPORTED_TARGET imgui)
    endif()
    if(ImGui_FOUND)
        include("${CMAKE_CURRENT_LIST_DIR}/imgui-targets.cmake" OPTIONAL)
    endif()
endif()

if(NOT polygfx_FIND_COMPONENTS)
    set(polygfx_FIND_COMPONENTS polygfx)
    set(polygfx_FIND_REQUIRED_polygfx TRUE)
endif()
foreach(_polygfx_name IN LISTS polygfx_FIND_COMPONENTS)
    if(TARGET polygfx::${_polygfx_name})
        set(polygfx_${_polygfx_name}_FOUND TRUE)
        continue()
    endif()
    set(polygfx_${_polygfx_name}_FOUND FALSE)
    if(polygfx_FIND_REQUIRED_${_polygfx_name})
        set(polygfx_FOUND FALSE)
        set(polygfx_NOT_FOUND_MESSAGE
            "The component ${_polygfx_name} is not installed${_polygfx_${_polygfx_name}_needs}")
    endif()
endforeach()
unset(_polygfx_shader_needs)
unset(_polygfx_imgui_needs)
