// Drawing without pipelines or bind groups: set some state, name some uniforms, draw a mesh. It is built on the public
// API alone, so it runs on every backend and survives a switch.
//
//     pgfx::immediate::Context context(device);
//     auto target = context.create_target({.width = 640, .height = 480});
//     auto program = context.create_program(vertex_glsl, fragment_glsl);
//     context.begin(target);
//     context.clear({0, 0, 0, 1});
//     context.use(program);
//     context.camera({.eye = {0, 1, 4}});
//     context.set_uniform("tint", {1, 0.5F, 0});
//     context.draw(mesh);
//     context.end();
//
//   - Mesh, Texture, Target and Program are cheap references: copies name the same object, which lives until the last
//     is gone and no context needs it. Targets and programs also end with their context.
//   - Each draw sees the state, uniforms, meshes and textures as they were when it was called.
//   - A refused call throws pgfx::Error and changes nothing. docs/immediate.md lists the ids.
//   - One thread at a time uses a context or changes an object.
//
// Read immediate/context.hpp first.
#pragma once

#include <polygfx/immediate/context.hpp>
