add_library(polygfx-isolate-common STATIC common/shared_memory.cpp common/socket.cpp)
target_include_directories(polygfx-isolate-common PUBLIC . include)
target_link_libraries(polygfx-isolate-common PUBLIC polygfx-wire polygfx-loader Threads::Threads)

# The layer looks for it in its own folder.
add_executable(polygfx-isolate child/host.cpp child/main.cpp child/server.cpp child/warden.cpp)
target_link_libraries(polygfx-isolate PRIVATE polygfx-isolate-common)
set_target_properties(polygfx-isolate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

polygfx_add_plugin(layer isolate layer/connection.cpp layer/exchange.cpp layer/plugin.cpp layer/process.cpp
                   layer/remote_backend.cpp layer/remote_device.cpp)
target_link_libraries(polygfx-layer-isolate PRIVATE polygfx-isolate-common)
add_dependencies(polygfx-layer-isolate polygfx-isolate)

polygfx_install_plugin(polygfx-layer-isolate libpolygfx1)
polygfx_install_plugin(polygfx-isolate libpolygfx1)
