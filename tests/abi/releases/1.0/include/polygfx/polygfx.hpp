// The C++ API of polygfx: ownership, spans and exceptions over <polygfx/polygfx.h>, whose descriptors it shares.
//
//     auto device = pgfx::Device::open({.backend = "vulkan,software"});
//     auto target = device.create_texture({.width = 512, .height = 512, .usage = PGFX_TEXTURE_ATTACHMENT});
//     auto frame = device.begin_frame();
//     auto pass = frame.begin_render_pass({.colors = {{.texture = target, .clear = {0, 0, 0, 1}}}});
//     pass.set_pipeline(pipeline);
//     pass.draw(3);
//     pass.end();
//     frame.end();
//     std::vector<std::byte> pixels = target.read();
//
// These rules hold for every class:
//   - A wrapper owns one handle. It moves but does not copy, is empty by default, and converts to its C handle, so it
//     goes straight into a descriptor or a C call. One that outlives its device is harmless.
//   - An object may be dropped at any time: it lives on until no frame and no other object uses it.
//   - A frame, pass or bundle that is dropped before its end() is cancelled.
//   - Every call is validated. A refused one throws pgfx::Error and changes nothing; the frame stays usable.
//   - Any thread may call, except that one pass or bundle is recorded by one thread at a time.
//   - The caller's data is free on return.
//
// Read cpp/device.hpp first, then cpp/objects.hpp, cpp/frame.hpp and cpp/encoders.hpp.
#pragma once

#include <polygfx/cpp/backends.hpp>
#include <polygfx/cpp/device.hpp>
