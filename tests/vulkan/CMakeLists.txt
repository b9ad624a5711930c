if(NOT TARGET polygfx-vulkan)
    return()
endif()

polygfx_add_test(vulkan-parts
    SOURCES barriers_test.cpp memory_test.cpp ring_test.cpp
    LIBRARIES polygfx-vulkan)

polygfx_add_test(vulkan SOURCES device_test.cpp environment_test.cpp random_programs_test.cpp strict_test.cpp
    LIBRARIES polygfx)
polygfx_embed_shaders(test-vulkan shaders/points.tesc shaders/points.tese
    shaders/random.comp shaders/random.frag shaders/random.vert shaders/wild_indices.comp)
add_dependencies(test-vulkan polygfx-backend-vulkan)

# The Vulkan loader is found once, and reads the environment, so each of these cases is a process of its own.
function(polygfx_add_environment_test name)
    add_test(NAME vulkan-${name} COMMAND test-vulkan --run_test=environment/${name})
    set_tests_properties(vulkan-${name} PROPERTIES TIMEOUT 60 ENVIRONMENT "${ARGN}")
endfunction()

set(nothing "${CMAKE_CURRENT_BINARY_DIR}/nothing")
file(WRITE "${nothing}/libvulkan.so.1" "")
file(WRITE "${nothing}/libvulkan.so" "")
polygfx_add_environment_test(no_loader "LD_LIBRARY_PATH=${nothing}")
polygfx_add_environment_test(no_driver "VK_DRIVER_FILES=${nothing}/none.json" "VK_ICD_FILENAMES=${nothing}/none.json")
polygfx_add_environment_test(no_validation_layer "VK_LAYER_PATH=${nothing}")

# Lavapipe, made to act like a stricter GPU.
add_library(test-strict-driver MODULE strict_driver.cpp)
target_include_directories(test-strict-driver SYSTEM PRIVATE "${POLYGFX_VULKAN_INCLUDE}")
target_link_libraries(test-strict-driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(test-strict-driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test-vulkan test-strict-driver)
set(manifest "${CMAKE_CURRENT_BINARY_DIR}/strict_driver.json")
file(GENERATE OUTPUT "${manifest}" CONTENT [[
{"file_format_version": "1.0.0", "ICD": {"library_path": "$<TARGET_FILE:test-strict-driver>", "api_version": "1.3.0"}}
]])
set(strict_environment "VK_ICD_FILENAMES=${manifest}" "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")

# polygfx_add_strict_test(NAME TRAITS COMMAND...): CTest runs the command on that driver, as vulkan-strict-NAME.
function(polygfx_add_strict_test name traits)
    add_test(NAME vulkan-strict-${name} COMMAND ${ARGN})
    set_tests_properties(vulkan-strict-${name} PROPERTIES
        TIMEOUT 900 ENVIRONMENT "${strict_environment};POLYGFX_STRICT_DRIVER=${traits}")
endfunction()

polygfx_add_strict_test(cases "" test-vulkan --run_test=strict)
polygfx_add_strict_test(swapchains "" test-windows --run_test=swapchains)
if(POLYGFX_BUILD_TOOLS)
    set(conformance polygfx-conformance --backend vulkan --pictures failures-strict --filter)
    polygfx_add_strict_test(memory discrete ${conformance} buffer/,order/)
    polygfx_add_strict_test(features featureless ${conformance} binding/)
endif()
