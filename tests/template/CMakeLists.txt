# The template is a project of its own, which tests/package builds as its user would. Here it is built with our warnings
# and sanitizers, and its parts serve other tests as the least backend that works.
set(template "${PROJECT_SOURCE_DIR}/plugins/template")

add_library(polygfx-template-parts OBJECT "${template}/buffer.c" "${template}/frame.c" "${template}/texture.c")
target_link_libraries(polygfx-template-parts PUBLIC polygfx::backend-abi)

polygfx_add_plugin(backend template "${template}/backend.c")
target_link_libraries(polygfx-backend-template PRIVATE polygfx-template-parts)
target_compile_definitions(polygfx-backend-template PRIVATE "BACKEND_NAME=\"template\"")
# Away from libpolygfx, so that nothing finds it by accident.
set_target_properties(polygfx-backend-template PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

if(TARGET polygfx-conformance)
    add_test(NAME conformance-template
             COMMAND polygfx-conformance --backend $<TARGET_FILE:polygfx-backend-template> --exclude endurance/)
endif()
