if(NOT TARGET polygfx-immediate)
    return()
endif()
find_package(glm REQUIRED)

# The test `immediate` has the cases that need the mock. Those that draw run once for each backend.
polygfx_add_test(immediate
    SOURCES drawing_test.cpp objects_test.cpp programs_test.cpp
    LIBRARIES polygfx::immediate polygfx-test-rig polygfx-test-support glm::glm)

foreach(backend software vulkan opengl virgl)
    if(TARGET polygfx-backend-${backend})
        add_dependencies(test-immediate polygfx-backend-${backend})
        add_test(NAME immediate-${backend} COMMAND test-immediate --run_test=drawing,programs)
        set_tests_properties(immediate-${backend} PROPERTIES TIMEOUT 300
            ENVIRONMENT "POLYGFX_BACKEND=${backend};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
    endif()
endforeach()
