# The same sources, once for each instruction set. The AVX2 copy must come last on the link line: the linker keeps the
# first definition of an inline function, and code that runs everywhere must never get an AVX2 one.
function(polygfx_add_raster_kernels isa)
    add_library(polygfx-software-raster-${isa} STATIC
        cull.cpp fragment_queue.cpp rasterize.cpp render_tile.cpp setup.cpp tile_transfer.cpp visibility.cpp)
    target_link_libraries(polygfx-software-raster-${isa} PRIVATE polygfx-software-common)
    target_compile_options(polygfx-software-raster-${isa} PRIVATE -fwrapv -Wno-psabi ${ARGN})
    target_link_libraries(polygfx-software-raster INTERFACE polygfx-software-raster-${isa})
endfunction()

add_library(polygfx-software-raster INTERFACE)
polygfx_add_raster_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    polygfx_add_raster_kernels(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
endif()
