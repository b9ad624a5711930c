// What a pass has set for its shaders, and the commands that give it to the host before a draw or dispatch.
#pragma once

#include "virgl/objects.hpp"

namespace pgfx::virgl {

struct DrawNumbers {
    uint32_t base_vertex = 0;
    uint32_t base_instance = 0;
    uint32_t draw_index = 0;

    bool operator==(const DrawNumbers&) const = default;
};

class PassBindings {
public:
    PassBindings(Queue& queue, ObjectCache& cache, Transfers& transfers);

    void set_pipeline(Pipeline& pipeline);
    void set_group(uint32_t index, const BindGroup& group, std::span<const uint32_t> offsets);
    void set_push_constants(uint32_t offset, std::span<const std::byte> bytes);
    [[nodiscard]] const Pipeline& pipeline() const { return *pipeline_; }

    // Sends what has changed.
    void flush(const DrawNumbers& numbers);
    // After a render pass or a dispatch: what was stored in copies of views goes to their textures.
    void end_scope();
    // The host keeps pointers to what is bound, some without a reference, so a pass leaves nothing behind.
    void end_pass();

private:
    struct Group {
        const BindGroup* group = nullptr;
        std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS> offsets{};
    };

    [[nodiscard]] const BoundEntry& entry(Slot slot) const { return groups_[slot.group].group->entries[slot.entry]; }
    [[nodiscard]] uint32_t offset(Slot slot) const;
    [[nodiscard]] uint32_t value(const PipelineStage& stage, const tgsi::Constant& constant) const;

    void bind_shaders(const Pipeline& pipeline);
    void bind_states(const Pipeline& pipeline);
    void unbind_storage_buffers();
    void write_copies_back();
    void flush_groups();
    void send_uniform_buffers(const PipelineStage& stage);
    void send_storage_buffers(const PipelineStage& stage);
    void send_images(const PipelineStage& stage);
    void send_views(const PipelineStage& stage);
    void send_samplers(const PipelineStage& stage);
    void send_constants(const PipelineStage& stage);

    Queue& queue_;
    ObjectCache& cache_;
    Transfers& transfers_;
    SharedObject fetch_sampler_; // Without a sampler, the host finds an integer texture incomplete.

    const Pipeline* pipeline_ = nullptr;
    std::array<Group, PGFX_MAX_BIND_GROUPS> groups_;
    std::array<uint32_t, PGFX_MAX_PUSH_CONSTANT_BYTES / 4> push_constants_{};
    DrawNumbers numbers_;
    uint32_t changed_groups_ = 0;
    bool constants_changed_ = false;

    // What the host has, in this pass.
    std::array<std::optional<uint32_t>, shader_type_count> shaders_; // By ShaderType.
    std::array<uint32_t, 6> states_{};                               // By ObjectKind.
    uint32_t stages_with_views_ = 0;
    bool has_copies_ = false;
    std::vector<ViewCopy*> written_copies_;
};

} // namespace pgfx::virgl
