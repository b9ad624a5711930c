// The fixture of the immediate layer's tests.
#pragma once

#include <polygfx/immediate.hpp>

#include <boost/test/unit_test.hpp>

#include <functional>

using namespace pgfx::immediate;

constexpr const char* place_vertex = R"(#version 330 core
    layout(location = 0) in vec4 position;
    layout(location = 2) in vec2 corner;
    uniform mat4 model, view, projection;
    out vec2 uv;
    void main() { gl_Position = projection * view * model * position; uv = corner; })";

constexpr const char* paint_fragment = R"(#version 330 core
    uniform vec4 color;
    out vec4 result;
    void main() { result = color; })";

constexpr const char* texture_fragment = R"(#version 330 core
    uniform sampler2D image;
    in vec2 uv;
    out vec4 result;
    void main() { result = texture(image, uv); })";

constexpr Vec4 red{1, 0, 0, 1};
constexpr Vec4 green{0, 1, 0, 1};
constexpr Vec4 blue{0, 0, 1, 1};
constexpr Vec4 black{0, 0, 0, 1};
constexpr pgfx_sampler_desc nearest{PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST};

// "ID: MESSAGE", or "accepted".
inline std::string refusal(const std::function<void()>& action) {
    try {
        action();
        return "accepted";
    } catch (const pgfx::Error& error) {
        return std::string(error.id()) + ": " + error.what();
    }
}

inline void check_refused(const std::function<void()>& action, const std::string& id, const std::string& part = "") {
    const std::string text = refusal(action);
    BOOST_TEST((text.starts_with(id + ": ") && text.find(part) != std::string::npos), text << " is not " << id << part);
}

// A letter for each pixel and a space after each row: R, G, B, W for white, '.' for black and '?' for the rest.
inline std::string picture(const Target& target) {
    const std::vector<std::byte> bytes = target.read();
    std::string text;
    for (size_t pixel = 0; pixel < bytes.size() / 4; ++pixel) {
        size_t mask = 0;
        for (size_t channel = 0; channel < 3; ++channel) {
            const auto value = static_cast<int>(bytes[4 * pixel + channel]);
            mask |= value == 255 ? 1U << channel : value == 0 ? 0 : 8;
        }
        text += mask < 8 ? ".RG?B??W"[mask] : '?';
        text += (pixel + 1) % target.desc().width == 0 ? " " : "";
    }
    return text;
}

// A device, by default the one that POLYGFX_BACKEND names, and a context with a 4 x 2 target and a plain program.
struct Studio {
    explicit Studio(const char* backend = nullptr)
        : device(pgfx::Device::open({.backend = backend, .driver_validation = true})) {
        context.use(paint);
    }
    ~Studio() {
        for (const std::string& message : device.take_validation_messages()) {
            BOOST_ERROR(message);
        }
    }

    // From x = left to right and over all of y, facing a viewer who has y down.
    Mesh band(float left, float right, float z = 0.5F) const {
        MeshBuilder builder;
        builder.vertex({left, -1, z}, {}, {0, 0});
        builder.vertex({left, 1, z}, {}, {0, 1});
        builder.vertex({right, 1, z}, {}, {1, 1});
        builder.vertex({right, -1, z}, {}, {1, 0});
        builder.quad(0, 1, 2, 3);
        return builder.finish(device);
    }

    void fill(const Mesh& mesh, Vec4 color) {
        context.set_uniform("color", color);
        context.draw(mesh);
    }

    // The picture of a frame that starts black.
    std::string frame(const std::function<void()>& draws) {
        context.begin(target);
        context.clear(black);
        draws();
        context.end();
        return picture(target);
    }

    pgfx::Device device;
    Context context{device};
    Target target = context.create_target({4, 2});
    Program paint = context.create_program(place_vertex, paint_fragment);
    Mesh everything = band(-1, 1);
};
