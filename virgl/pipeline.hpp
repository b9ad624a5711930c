// Pipelines: shaders as TGSI, and fixed state as the words of the host's objects.
#pragma once

#include "virgl/object_cache.hpp"
#include "virgl/tgsi/translate.hpp"

#include <polygfx/pipelines.h>

namespace pgfx::virgl {

struct Objects;

// An entry of a bind group.
struct Slot {
    uint32_t group = 0;
    uint32_t entry = 0;
};

// What feeds one kind of a stage's slots.
struct Slots {
    std::vector<Slot> slots;
    uint32_t groups = 0; // A bit for each group among them.
};

struct PipelineStage {
    ShaderType type = ShaderType::vertex;
    tgsi::Stage code;
    Slots uniform_buffers;
    Slots storage_buffers;
    Slots images;
    Slots textures;
    std::vector<std::optional<Slot>> samplers; // Beside each texture.
    bool reads_draw_numbers = false;           // The base vertex, the base instance or the draw's index.
    uint32_t measured_groups = 0;              // The groups whose sizes are among its constants.
    SharedObject shader;
};

struct FixedState {
    ObjectKind kind;
    std::vector<uint32_t> words;
    SharedObject object;
};

// The host takes the step from an element's position and not from its buffer, so each has a buffer slot of its own.
struct VertexElement {
    uint32_t buffer;
    uint32_t stride;
};

// Making one touches nothing that a frame uses, so any thread may. The host hears of it when it is first bound.
struct Pipeline {
    Pipeline(const Objects& objects, const Capabilities& host, const pgfx_render_pipeline_desc& desc);
    Pipeline(const Objects& objects, const Capabilities& host, const pgfx_compute_pipeline_desc& desc);

    void send_to_host(Queue& queue, ObjectCache& cache);

    std::vector<PipelineStage> stages;
    std::vector<FixedState> states;
    std::vector<VertexElement> elements;
    std::array<uint32_t, 3> workgroup_size{};
    uint32_t shared_bytes = 0;
    uint32_t primitive = 0;
    uint32_t patch_control_points = 0;
    bool restart = false;
    bool per_sample = false;
    bool reads_draw_numbers = false;
    bool on_host = false;
};

HostObject send_shader(Queue& queue, const PipelineStage& stage, uint32_t shared_bytes);

// The rasteriser for when no pipeline is bound: the host reads a viewport's depth range by the current one.
std::vector<uint32_t> default_rasterizer();

} // namespace pgfx::virgl
