polygfx_add_plugin(layer capture device.cpp kept_list.cpp layer.cpp output_file.cpp recorder.cpp stream.cpp)
target_link_libraries(polygfx-layer-capture PRIVATE polygfx-capture-file Threads::Threads)
polygfx_install_plugin(polygfx-layer-capture libpolygfx1)
