cmake_minimum_required(VERSION 3.22)

# The name by which programs choose the backend: lower-case letters, digits, '-' and '_'.
set(name template)

project(polygfx-backend-${name} LANGUAGES C)

find_package(polygfx 1.0 REQUIRED COMPONENTS backend-abi)

polygfx_add_plugin(backend ${name} backend.c buffer.c frame.c texture.c)
target_compile_definitions(polygfx-backend-${name} PRIVATE "BACKEND_NAME=\"${name}\"")
target_compile_features(polygfx-backend-${name} PRIVATE c_std_99)

# Beside libpolygfx, where every program finds it.
install(TARGETS polygfx-backend-${name} DESTINATION "${polygfx_PLUGIN_DIR}")
