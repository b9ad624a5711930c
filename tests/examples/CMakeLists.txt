find_package(glm REQUIRED)
find_package(PNG REQUIRED)

polygfx_add_test(examples SOURCES examples_test.cpp LIBRARIES glm::glm PNG::PNG)
add_dependencies(test-examples
    example-triangle-c example-triangle example-cube example-deferred example-particles example-terrain)

set(backends "")
foreach(backend vulkan software opengl)
    if(TARGET polygfx-backend-${backend})
        add_dependencies(test-examples polygfx-backend-${backend})
        string(APPEND backends "\"${backend}\",")
    else()
        message(STATUS "The examples are not tested on ${backend}, which is left out")
    endif()
endforeach()
if(NOT backends)
    set_tests_properties(examples PROPERTIES DISABLED ON)
endif()

target_compile_definitions(test-examples PRIVATE "BACKENDS=${backends}"
    "PROGRAMS=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"" "PICTURES=\"${CMAKE_CURRENT_BINARY_DIR}\"")
if(TARGET example-immediate)
    add_dependencies(test-examples example-immediate)
    target_compile_definitions(test-examples PRIVATE HAS_IMMEDIATE)
endif()
