find_package(LLVM 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(NOT LLVM_FOUND)
    message(STATUS "The software backend is left out: LLVM 19 was not found (Debian: llvm-19-dev)")
    return()
endif()

# What every part of the backend is compiled with. Fused multiply-adds are placed by us, so that results don't depend on
# the instruction set.
add_library(polygfx-software-common INTERFACE)
target_include_directories(polygfx-software-common INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(polygfx-software-common INTERFACE -ffp-contract=off -fno-math-errno)
target_link_libraries(polygfx-software-common INTERFACE polygfx::backend-abi Threads::Threads)

add_subdirectory(runtime)
add_subdirectory(jit)
add_subdirectory(texture)
add_subdirectory(compiler)
add_subdirectory(compute)
add_subdirectory(raster)
