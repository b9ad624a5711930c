find_library(POLYGFX_XXHASH NAMES libxxhash.a xxhash REQUIRED)

# LLVM is linked statically and hidden, so that it can share a process with any other LLVM, such as Mesa's.
add_library(polygfx-software-jit STATIC
    arithmetic.cpp build_id.cpp builder.cpp code_generator.cpp disk_cache.cpp engine.cpp isa.cpp lanes.cpp linker.cpp
    math.cpp)
llvm_map_components_to_libnames(llvm_libraries nativecodegen runtimedyld scalaropts transformutils)
target_include_directories(polygfx-software-jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(polygfx-software-jit
    PUBLIC polygfx-software-runtime
    PRIVATE ${llvm_libraries} "${POLYGFX_XXHASH}")

# The build id keys the disk cache. The rest keeps what is loaded at start-up small.
target_link_options(polygfx-software-jit INTERFACE
    LINKER:--build-id LINKER:--gc-sections LINKER:--as-needed LINKER:--exclude-libs=ALL)
