find_package(Boost 1.74 REQUIRED)

add_library(polygfx-loader STATIC discovery.cpp elf_check.cpp negotiation.cpp registry.cpp shared_object.cpp)
target_include_directories(polygfx-loader PUBLIC include)
target_compile_definitions(polygfx-loader PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(polygfx-loader PUBLIC polygfx::backend-abi PRIVATE Boost::headers ${CMAKE_DL_LIBS})
