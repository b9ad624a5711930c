# polygfx_add_plugin(backend|layer NAME SOURCES...)
#
# Makes the target polygfx-backend-NAME or polygfx-layer-NAME: a module of that name, on polygfx::backend-abi, that
# exports its entry point alone. A symbol that it lacks fails the link instead of the loading.
#
# This file is installed, so find_package(polygfx) gives the function to other projects too.
function(polygfx_add_plugin kind name)
    if(NOT kind MATCHES "^(backend|layer)$")
        message(FATAL_ERROR "polygfx_add_plugin: the kind is \"${kind}\", and must be backend or layer")
    endif()
    if(NOT name MATCHES "^[a-z0-9_-]+$")
        message(FATAL_ERROR "polygfx_add_plugin: the name \"${name}\" must be lower-case letters, digits, '-' and '_'")
    endif()
    set(target polygfx-${kind}-${name})
    set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${kind}.map")
    add_library(${target} MODULE ${ARGN})
    target_link_libraries(${target} PRIVATE polygfx::backend-abi)
    target_link_options(${target} PRIVATE LINKER:--no-undefined "LINKER:--version-script=${exports}")
    set_target_properties(${target} PROPERTIES
        PREFIX "" LINK_DEPENDS "${exports}"
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
