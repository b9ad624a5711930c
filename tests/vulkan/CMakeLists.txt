if(NOT TARGET polygfx-vulkan)
    return()
endif()

polygfx_add_test(vulkan-parts
    SOURCES barriers_test.cpp memory_test.cpp ring_test.cpp
    LIBRARIES polygfx-vulkan)

polygfx_add_test(vulkan SOURCES device_test.cpp environment_test.cpp random_programs_test.cpp LIBRARIES polygfx)
polygfx_embed_shaders(test-vulkan shaders/random.comp shaders/random.frag shaders/random.vert shaders/wild_indices.comp)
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
