find_package(glm REQUIRED)
find_package(PNG REQUIRED)

add_library(polygfx-example-common STATIC common/example.cpp common/picture.c common/shapes.cpp)
target_include_directories(polygfx-example-common PUBLIC .)
target_link_libraries(polygfx-example-common PUBLIC polygfx::polygfx glm::glm PRIVATE PNG::PNG)

# add_example(NAME SOURCE SHADERS...): the program example-NAME.
function(add_example name source)
    add_executable(example-${name} ${source})
    target_link_libraries(example-${name} PRIVATE polygfx-example-common)
    polygfx_embed_shaders(example-${name} ${ARGN})
endfunction()

add_example(triangle-c triangle/triangle.c triangle/triangle.vert triangle/triangle.frag)
add_example(triangle triangle/triangle.cpp triangle/triangle.vert triangle/triangle.frag)
add_example(cube cube/cube.cpp cube/cube.vert cube/cube.frag)
add_example(deferred deferred/deferred.cpp deferred/object.vert deferred/surface.frag deferred/light.frag
            common/screen.vert)
add_example(particles particles/particles.cpp particles/orbit.comp particles/star.vert particles/star.frag
            particles/expose.frag common/screen.vert)
add_example(terrain terrain/terrain.cpp terrain/land.vert terrain/land.tesc terrain/land.tese terrain/land.frag
            terrain/sky.frag common/screen.vert)

if(TARGET polygfx-immediate)
    add_example(immediate immediate/spinning_cube.cpp)
    target_link_libraries(example-immediate PRIVATE polygfx::immediate)
endif()
