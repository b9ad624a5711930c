#pragma once

#include <polygfx/polygfx.hpp>

#include <array>
#include <functional>
#include <string>
#include <vector>

/// A clip position, and a number that reaches the fragment shader flat, as `value`.
struct Corner {
    std::array<float, 4> position;
    float value = 1;
};

/// A device with a target of one float a pixel.
struct Canvas {
    Canvas(const pgfx_device_desc& desc, uint32_t width, uint32_t height, uint32_t samples = 1);

    pgfx::ShaderModule shader(pgfx_stages stage, const std::string& body) const;

    /// `statements` set `result`. With `adds` it is added to the target, and otherwise replaces it.
    pgfx::RenderPipeline pipeline(bool adds, const std::string& statements = "result = value;") const;

    void run_pass(const std::function<void(pgfx::RenderPass&)>& record) const;

    /// Gives the mean of each pixel's samples.
    std::vector<float> draw(pgfx_render_pipeline pipeline, const std::vector<Corner>& corners,
                            uint32_t instances = 1) const;

    uint64_t counter(const std::string& name) const;

    uint32_t width;
    uint32_t height;
    uint32_t samples;
    pgfx::Device device;
    pgfx::Texture picture;
    pgfx::Texture multisampled;
};

inline const std::vector<Corner> whole_target = {{{-1, -1, 0, 1}}, {{3, -1, 0, 1}}, {{-1, 3, 0, 1}}};
