# The software backend's own promises, through the public API.
polygfx_add_test(software-device
    SOURCES canvas.cpp coverage_test.cpp limits_test.cpp process_test.cpp
    LIBRARIES polygfx::polygfx polygfx::glsl)
add_dependencies(test-software-device polygfx-backend-software)
set_tests_properties(software-device PROPERTIES LABELS threads)
