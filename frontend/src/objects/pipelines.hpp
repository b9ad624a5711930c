// Pipelines, with what a draw or dispatch checks worked out in advance.
#pragma once

#include "objects/bindings.hpp"

#include <memory>

namespace pgfx::shader {
struct EntryPoint;
}

namespace pgfx::frontend {

// The attachments of a pass, or those that a pipeline or bundle is made for.
struct Targets {
    pgfx_format colors[PGFX_MAX_COLOR_TARGETS];
    pgfx_format depth;
    uint32_t samples;

    bool operator==(const Targets&) const = default;
};

// A shader's binding, and its place in a pipeline's layouts.
struct ShaderBinding {
    const pgfx_binding_info* info;
    uint32_t group;
    uint32_t index; // Among the layout's entries.

    std::string name() const;
};

struct ShaderSampling {
    ShaderBinding texture;
    ShaderBinding sampler;
    bool compares;
};

struct Stage {
    Ref<Object> module;
    std::shared_ptr<const shader::EntryPoint> entry; // As specialised.
    std::vector<pgfx_constant> constants;
};

struct Pipeline : Object {
    std::vector<Stage> stages; // In the order in which they run.
    std::array<Ref<BindGroupLayout>, PGFX_MAX_BIND_GROUPS> layouts;
    uint32_t group_mask = 0;

    // What a layout can't promise: the bindings that need a size, a format or atomics, and the texture-sampler pairs.
    std::array<std::vector<ShaderBinding>, PGFX_MAX_BIND_GROUPS> demands;
    std::vector<ShaderSampling> samplings;
};

struct RenderPipeline : Pipeline {
    using Handle = pgfx_render_pipeline;
    static constexpr Kind kind = Kind::render_pipeline;

    pgfx_render_pipeline_desc desc{};
    Targets targets{};
    bool writes_depth = false;
    bool writes_stencil = false;
    uint32_t vertex_buffer_mask = 0;
    std::array<uint32_t, PGFX_MAX_VERTEX_BUFFERS> vertex_bytes{}; // To the end of each slot's last attribute.
};

struct ComputePipeline : Pipeline {
    using Handle = pgfx_compute_pipeline;
    static constexpr Kind kind = Kind::compute_pipeline;

    pgfx_compute_pipeline_desc desc{};
};

} // namespace pgfx::frontend
