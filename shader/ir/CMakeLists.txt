add_library(polygfx-shader-ir STATIC
    builder.cpp clean_up.cpp evaluate.cpp link.cpp regroup.cpp simplify.cpp summarize.cpp text.cpp uniformity.cpp
    spirv/arithmetic.cpp spirv/composite.cpp spirv/control_flow.cpp spirv/declarations.cpp spirv/extended.cpp
    spirv/image.cpp spirv/interface.cpp spirv/loops.cpp spirv/memory.cpp spirv/module.cpp spirv/translator.cpp)
target_include_directories(polygfx-shader-ir PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(polygfx-shader-ir PUBLIC polygfx::backend-abi PRIVATE SPIRV-Tools-static)
# Folding must round as the generated code does.
target_compile_options(polygfx-shader-ir PRIVATE -ffp-contract=off)
