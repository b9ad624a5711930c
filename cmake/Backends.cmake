# Which backends are built.

set(polygfx_backend_names software vulkan opengl virgl mock)
list(JOIN polygfx_backend_names ", " known)
set(POLYGFX_BACKENDS auto CACHE STRING "A list of ${known}; or auto, for each whose packages are installed")

foreach(name IN LISTS POLYGFX_BACKENDS)
    if(NOT name IN_LIST polygfx_backend_names AND NOT POLYGFX_BACKENDS STREQUAL "auto")
        message(FATAL_ERROR "POLYGFX_BACKENDS names \"${name}\"; it must be auto, or a list of ${known}")
    endif()
endforeach()

# polygfx_add_backend(NAME FOLDER): adds the folder if the backend is wanted. One that was asked for by name must build.
function(polygfx_add_backend name folder)
    if(POLYGFX_BACKENDS STREQUAL "auto" OR (name STREQUAL "mock" AND POLYGFX_BUILD_TESTS))
        add_subdirectory(${folder})
    elseif(name IN_LIST POLYGFX_BACKENDS)
        add_subdirectory(${folder})
        if(NOT TARGET polygfx-backend-${name})
            message(FATAL_ERROR "POLYGFX_BACKENDS names ${name}, which can't be built; the line above says why")
        endif()
    endif()
endfunction()
