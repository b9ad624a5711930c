polygfx_add_test(sdk SOURCES backend_test.cpp c_helpers_test.cpp driver_thread_test.cpp helpers_test.cpp LIBRARIES polygfx::backend-abi)
set_tests_properties(sdk PROPERTIES LABELS threads)
