// One successful link of a program, with the pipelines and bind groups that its draws have needed.
#pragma once

#include "uniforms.hpp"

namespace pgfx::immediate::detail {

// All that a pipeline depends on, beside the shaders.
struct PipelineKey {
    pgfx_format color_format = PGFX_FORMAT_RGBA8_UNORM;
    pgfx_compare depth_compare = PGFX_COMPARE_DEFAULT; // Default stands for a target with no depth.
    bool writes_depth = false;
    Blend blend = Blend::none;
    pgfx_cull cull = PGFX_CULL_NONE;
    VertexLayout layout;

    auto operator<=>(const PipelineKey&) const = default;
};

// A matrix that the context feeds to programs. The version rises at each change.
struct FedMatrix {
    Mat4 value = identity;
    uint64_t version = 1;

    void set(const Mat4& matrix) {
        value = matrix;
        ++version;
    }
};

struct Matrices {
    FedMatrix model;
    FedMatrix view;
    FedMatrix projection;
};

// One element of a sampler that a stage reads.
struct SamplerUse {
    std::string_view name;
    const uint32_t* unit;
    uint32_t binding;
    uint32_t element;
};

class Link {
public:
    Link(const Device& device, const Source& vertex, const Source& fragment);

    const std::string& warnings() const { return warnings_; }
    Uniforms& uniforms() { return *uniforms_; }
    std::span<const SamplerUse> samplers(uint32_t stage) const { return stages_[stage].samplers; }

    // Takes the matrices that have changed since it last did.
    void feed(const Matrices& matrices);
    void inherit(const Link& older);

    // Refuses a layout that doesn't fit the vertex shader.
    pgfx_render_pipeline pipeline(const Device& device, const PipelineKey& key);
    // Throws what the first draw would, whatever its mesh.
    void try_pipeline(const Device& device);

    // `textures` has one for each of samplers(stage). Zero for a stage that binds nothing.
    pgfx_bind_group bind_group(const Device& device, uint32_t stage, pgfx_buffer page,
                               std::span<const TextureState* const> textures);
    // Lets go of the groups that are all that keeps a texture alive. No recorded draw may be waiting.
    void prune_groups();

private:
    struct CachedGroup {
        BindGroup group;
        std::vector<std::weak_ptr<const void>> parts;
    };

    struct Stage {
        ShaderModule module;
        pgfx_entry_point_info info;
        BindGroupLayout layout;
        std::vector<SamplerUse> samplers;
        std::map<std::vector<uint64_t>, CachedGroup> groups; // By the handles of the page, textures and samplers.
    };

    struct Feed {
        Uniform* uniform = nullptr;
        uint64_t version = 0;
    };

    void make_layout(const Device& device, uint32_t stage);
    RenderPipeline make_pipeline(const Device& device, const PipelineKey& key) const;
    void feed(Feed& feed, const FedMatrix& matrix);
    void feed_normal_matrix(const FedMatrix& model);

    std::string warnings_;
    std::array<Stage, stage_count> stages_;
    std::unique_ptr<Uniforms> uniforms_;
    std::map<PipelineKey, RenderPipeline> pipelines_;
    std::vector<uint64_t> group_key_;
    Feed model_;
    Feed normal_matrix_;
    Feed view_;
    Feed projection_;
};

struct ProgramState {
    const ContextState* context; // Null once that is gone, as is the link.
    pgfx_device device;
    std::shared_ptr<Link> link;
};

// Refuses a program whose context is gone.
ProgramState& live_program(const std::shared_ptr<ProgramState>& state, const char* call);

} // namespace pgfx::immediate::detail
