add_library(polygfx-wire STATIC command_check.cpp reader.cpp writer.cpp)
target_include_directories(polygfx-wire PUBLIC include)
target_link_libraries(polygfx-wire PUBLIC polygfx::backend-abi)

# With the file that holds a capture, for those who write or read one.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CaptureCodecs REQUIRED IMPORTED_TARGET libxxhash libzstd)
add_library(polygfx-capture-file INTERFACE)
target_link_libraries(polygfx-capture-file INTERFACE polygfx-wire PkgConfig::CaptureCodecs)
