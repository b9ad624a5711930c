add_library(polygfx-software-runtime STATIC memory.cpp platform.cpp thread_pool.cpp watchdog.cpp)
target_link_libraries(polygfx-software-runtime PUBLIC polygfx-software-common)
