// The scenes that draw textured quads over the whole target: fill, shading and overdraw.
#include "bench/workload.hpp"
#include "support/angles.hpp"

#include "fill.frag.h"
#include "layer.vert.h"
#include "overdraw.frag.h"
#include "shading.frag.h"

#include <array>

namespace pgfx::tools::bench {
namespace {

constexpr uint32_t texture_side = 1024;

// Puts the level of detail at 0.58, so that a trilinear read needs both of its levels.
constexpr float texels_per_pixel = 1.5F;

struct Recipe {
    Bytes fragment_shader;
    uint32_t layers = 1;
    uint32_t textures = 1;
    bool blended = false;
    bool depth_tested = false;
    bool has_lamps = false;
};

// The push constants of layer.vert.
struct Layer {
    std::array<float, 2> scroll;
    float depth;
    float zoom;
};

// The block Lamps of shading.frag.
struct Lamps {
    std::array<std::array<float, 4>, 8> positions;
    std::array<std::array<float, 4>, 8> intensities;
    alignas(16) uint32_t count;
};

// Ramps and their exclusive or, about half transparent. Each level takes every other texel of the one before.
Texture make_pattern(const Device& device, uint32_t number) {
    Texture texture = device.create_texture(
        {.width = texture_side, .height = texture_side, .levels = PGFX_ALL_LEVELS, .label = "pattern"});
    std::vector<uint32_t> texels(size_t{texture_side} * texture_side);
    for (uint32_t level = 0; texture_side >> level != 0; ++level) {
        uint32_t* texel = texels.data();
        for (uint32_t y = 0; y < texture_side; y += 1U << level) {
            for (uint32_t x = 0; x < texture_side; x += 1U << level) {
                const uint32_t red = x * (number + 1) % 256;
                const uint32_t green = (y + 77 * number) % 256;
                const uint32_t alpha = 96 + (red + green) % 64;
                *texel++ = red | green << 8 | (red ^ green) << 16 | alpha << 24;
            }
        }
        texture.write(std::span(texels.data(), texel), {.level = level});
    }
    return texture;
}

Buffer make_lamps(const Device& device) {
    Lamps lamps = {.count = 8};
    for (uint32_t lamp = 0; lamp < lamps.count; ++lamp) {
        const double angle = 0.785 * lamp;
        lamps.positions[lamp] = {static_cast<float>(1.3 * cosine(angle)), static_cast<float>(0.7 * sine(angle)), 0.6F};
        for (uint32_t channel = 0; channel < 3; ++channel) {
            lamps.intensities[lamp][channel] = 0.4F + 0.5F * static_cast<float>((lamp + channel) % 3);
        }
    }
    return device.create_buffer({.usage = PGFX_BUFFER_UNIFORM, .label = "lamps"}, bytes_of(lamps));
}

class Layers final : public DrawingWorkload {
public:
    Layers(const Device& device, const Settings& settings, const Recipe& recipe)
        : DrawingWorkload(device, settings.size), pipeline_(make_pipeline(device, settings.size, recipe)),
          resources_(make_resources(device, recipe)) {
        // Back to front, so that every layer passes the depth test.
        const uint32_t count = settings.scaled(recipe.layers);
        const float spacing = 0.8F / static_cast<float>(std::max(count, 32U));
        for (uint32_t index = 0; index < count; ++index) {
            const auto rank = static_cast<float>(index);
            layers_.push_back({{0.037F * rank, 0.061F * rank}, 0.9F - spacing * rank, texels_per_pixel});
        }
    }

private:
    static RenderPipeline make_pipeline(const Device& device, Size size, const Recipe& recipe) {
        const ShaderModule vertex = device.create_shader_module(layer_vert, "layer.vert");
        const ShaderModule fragment = device.create_shader_module(recipe.fragment_shader, "layer's fragment shader");
        const std::array<pgfx_constant, 2> constants = {
            {{0, {.f32 = static_cast<float>(size.width)}}, {1, {.f32 = static_cast<float>(size.height)}}}};
        return device.create_render_pipeline({
            .vertex = {.module = vertex, .constants = constants.data(), .constant_count = constants.size()},
            .fragment = {fragment},
            .colors = {recipe.blended ? blended_target(color_format) : pgfx_color_target{color_format}},
            .depth = recipe.depth_tested ? depth_tested : depth_ignored,
            .label = "layers",
        });
    }

    BindGroup make_resources(const Device& device, const Recipe& recipe) const {
        const Sampler trilinear = device.create_sampler();
        const Buffer lamps = recipe.has_lamps ? make_lamps(device) : Buffer();
        std::vector<Texture> textures;
        std::vector<pgfx_bind_entry> entries;
        for (uint32_t number = 0; number < recipe.textures; ++number) {
            textures.push_back(make_pattern(device, number));
            entries.push_back({.binding = number, .texture = textures.back(), .sampler = trilinear});
        }
        if (lamps) {
            entries.push_back({.binding = recipe.textures, .buffer = lamps});
        }
        return device.create_bind_group(pipeline_.layout(), entries);
    }

    size_t draw(RenderPass& pass) const override {
        pass.set_pipeline(pipeline_);
        pass.set_bind_group(0, resources_);
        for (const Layer& layer : layers_) {
            pass.set_push_constants(layer);
            pass.draw(6);
        }
        return layers_.size();
    }

    RenderPipeline pipeline_;
    BindGroup resources_;
    std::vector<Layer> layers_;
};

} // namespace

std::unique_ptr<Workload> make_fill(const Device& device, const Settings& settings) {
    return std::make_unique<Layers>(device, settings,
                                    Recipe{.fragment_shader = fill_frag, .layers = 8, .blended = true});
}

std::unique_ptr<Workload> make_shading(const Device& device, const Settings& settings) {
    return std::make_unique<Layers>(device, settings,
                                    Recipe{.fragment_shader = shading_frag, .textures = 3, .has_lamps = true});
}

std::unique_ptr<Workload> make_overdraw(const Device& device, const Settings& settings) {
    return std::make_unique<Layers>(
        device, settings, Recipe{.fragment_shader = overdraw_frag, .layers = 32, .textures = 2, .depth_tested = true});
}

} // namespace pgfx::tools::bench
