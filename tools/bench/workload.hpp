// The benchmark's scenes. Their data is the same, to the byte, on every machine.
#pragma once

#include "renderer/target.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace pgfx::tools::bench {

struct Settings {
    Size size = {1920, 1080};
    double scale = 1; // Multiplies the triangles or the draws.

    uint32_t scaled(double count) const { return std::max(1L, std::lround(count * scale)); }

    // One side of a grid whose number of cells is to scale.
    uint32_t scaled_side(double count) const { return std::max(1L, std::lround(count * std::sqrt(scale))); }
};

// One scene, set up on one device.
class Workload {
public:
    virtual ~Workload() = default;

    // Gives the number of draws or dispatches.
    virtual size_t record(Frame& frame) const = 0;

    // What the last frame made.
    virtual Image picture() const = 0;

    // The one right picture, where arithmetic gives it; else an empty one.
    virtual Image exact_picture() const { return {}; }
};

// A scene of one render pass.
class DrawingWorkload : public Workload {
public:
    static constexpr pgfx_format color_format = PGFX_FORMAT_RGBA8_UNORM;

    // The pass has a depth buffer even where nothing tests it.
    static constexpr pgfx_depth_state depth_tested = {.format = depth_format};
    static constexpr pgfx_depth_state depth_ignored = {depth_format, PGFX_COMPARE_ALWAYS, true};

    DrawingWorkload(const Device& device, Size size, uint32_t samples = 1, pgfx_format format = color_format)
        : target_(device, size, format, samples) {}

    size_t record(Frame& frame) const final {
        RenderPass pass = target_.begin_pass(frame);
        const size_t draws = draw(pass);
        pass.end();
        return draws;
    }

    Image picture() const final { return target_.read(); }

private:
    virtual size_t draw(RenderPass& pass) const = 0;

    Target target_;
};

// layers.cpp
std::unique_ptr<Workload> make_fill(const Device& device, const Settings& settings);
std::unique_ptr<Workload> make_shading(const Device& device, const Settings& settings);
std::unique_ptr<Workload> make_overdraw(const Device& device, const Settings& settings);

// solids.cpp
std::unique_ptr<Workload> make_geometry(const Device& device, const Settings& settings);
std::unique_ptr<Workload> make_draws(const Device& device, const Settings& settings);
std::unique_ptr<Workload> make_multisample(const Device& device, const Settings& settings);

// compute.cpp
std::unique_ptr<Workload> make_compute(const Device& device, const Settings& settings);

// interface.cpp
std::unique_ptr<Workload> make_interface(const Device& device, const Settings& settings);

} // namespace pgfx::tools::bench
