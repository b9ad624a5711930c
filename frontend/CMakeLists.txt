find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)

add_library(polygfx SHARED src/version.cpp)
add_library(polygfx::polygfx ALIAS polygfx)
target_include_directories(polygfx PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                          "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(polygfx PUBLIC "$<BUILD_INTERFACE:polygfx::backend-abi>"
                              PRIVATE spdlog::spdlog fmt::fmt Threads::Threads)
set_source_files_properties(src/version.cpp PROPERTIES COMPILE_DEFINITIONS "POLYGFX_VERSION=\"${PROJECT_VERSION}\"")

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(polygfx PRIVATE LINKER:--no-undefined "LINKER:--version-script=${exports}")
set_target_properties(polygfx PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                         LINK_DEPENDS "${exports}")

include(CMakePackageConfigHelpers)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/polygfx")
write_basic_package_version_file(polygfx-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS polygfx EXPORT polygfx)
install(EXPORT polygfx NAMESPACE polygfx:: FILE polygfx-targets.cmake DESTINATION "${package}")
install(FILES polygfx-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/polygfx-config-version.cmake" DESTINATION "${package}")
install(DIRECTORY include/ TYPE INCLUDE)
