#include "virgl/pass_bindings.hpp"

namespace pgfx::virgl {
namespace {

constexpr uint32_t all_groups = (1U << PGFX_MAX_BIND_GROUPS) - 1;

} // namespace

PassBindings::PassBindings(Queue& queue, ObjectCache& cache, Transfers& transfers)
    : queue_(queue), cache_(cache), transfers_(transfers),
      fetch_sampler_(make_sampler(cache, {.min_filter = PGFX_FILTER_NEAREST, .max_lod = 1000})) {}

void PassBindings::set_pipeline(Pipeline& pipeline) {
    if (&pipeline == pipeline_) {
        return;
    }
    if (!pipeline.on_host) {
        pipeline.send_to_host(queue_, cache_);
    }
    unbind_storage_buffers();
    pipeline_ = &pipeline;
    bind_shaders(pipeline);
    bind_states(pipeline);
    changed_groups_ = all_groups;
    constants_changed_ = true;
}

void PassBindings::bind_shaders(const Pipeline& pipeline) {
    std::array<std::optional<uint32_t>, shader_type_count> wanted;
    if (pipeline.stages.front().type == ShaderType::vertex) {
        wanted[to_word(ShaderType::tess_control)] = 0;
        wanted[to_word(ShaderType::tess_evaluation)] = 0;
    }
    for (const PipelineStage& stage : pipeline.stages) {
        wanted[to_word(stage.type)] = stage.shader->id();
    }
    for (size_t type = 0; type < wanted.size(); ++type) {
        if (const std::optional<uint32_t> id = wanted[type]; id && id != shaders_[type]) {
            queue_.emit(Command::bind_shader, *id, type);
        }
    }
    shaders_ = wanted;
}

void PassBindings::bind_states(const Pipeline& pipeline) {
    for (const FixedState& state : pipeline.states) {
        if (std::exchange(states_[to_word(state.kind)], state.object->id()) != state.object->id()) {
            queue_.bind(state.kind, state.object->id());
        }
    }
    if (pipeline.per_sample) {
        queue_.emit(Command::set_min_samples, 4);
    }
}

// The host binds every storage buffer that a stage has ever been given, over those of the other stages.
void PassBindings::unbind_storage_buffers() {
    if (pipeline_ == nullptr) {
        return;
    }
    for (const PipelineStage& stage : pipeline_->stages) {
        if (const size_t count = stage.storage_buffers.slots.size(); count != 0) {
            uint32_t* words = queue_.add(Command::set_shader_buffers, ObjectKind::none, 2 + 3 * count);
            words = std::ranges::copy(to_words(stage.type, stage.code.first_storage_buffer), words).out;
            std::fill_n(words, 3 * count, 0);
        }
    }
}

void PassBindings::set_group(uint32_t index, const BindGroup& group, std::span<const uint32_t> offsets) {
    groups_[index].group = &group;
    std::ranges::copy(offsets, groups_[index].offsets.begin());
    changed_groups_ |= 1U << index;
}

void PassBindings::set_push_constants(uint32_t offset, std::span<const std::byte> bytes) {
    std::memcpy(&push_constants_[offset / 4], bytes.data(), bytes.size());
    constants_changed_ = true;
}

void PassBindings::flush(const DrawNumbers& numbers) {
    const bool numbers_changed = std::exchange(numbers_, numbers) != numbers;
    if (changed_groups_ != 0) {
        flush_groups();
    }
    for (const PipelineStage& stage : pipeline_->stages) {
        if (!stage.code.constants.empty() && (constants_changed_ || (numbers_changed && stage.reads_draw_numbers) ||
                                              (stage.measured_groups & changed_groups_) != 0)) {
            send_constants(stage);
        }
    }
    changed_groups_ = 0;
    constants_changed_ = false;
}

void PassBindings::flush_groups() {
    // The next draw may store in a copy's source, or in another copy of it.
    if (!written_copies_.empty()) {
        queue_.emit(Command::memory_barrier, all_barriers);
        write_copies_back();
        changed_groups_ = all_groups;
    }
    const auto changed = [this](const Slots& slots) { return (slots.groups & changed_groups_) != 0; };
    bool views_changed = false;
    for (const PipelineStage& stage : pipeline_->stages) {
        if (changed(stage.uniform_buffers)) {
            send_uniform_buffers(stage);
        }
        if (changed(stage.storage_buffers)) {
            send_storage_buffers(stage);
        }
        if (changed(stage.images)) {
            send_images(stage);
        }
        if (changed(stage.textures)) {
            send_views(stage);
            views_changed = true;
        }
    }
    // Setting a view disturbs whichever texture unit the host used last. Samplers make it bind them all again.
    for (const PipelineStage& stage : pipeline_->stages) {
        if (views_changed && !stage.samplers.empty()) {
            send_samplers(stage);
        }
    }
}

uint32_t PassBindings::offset(Slot slot) const {
    const BoundEntry& bound = entry(slot);
    const bool dynamic = bound.dynamic_index != BoundEntry::not_dynamic;
    return bound.offset + (dynamic ? groups_[slot.group].offsets[bound.dynamic_index] : 0);
}

void PassBindings::send_uniform_buffers(const PipelineStage& stage) {
    uint32_t index = 0; // The inline constants are number 0.
    for (const Slot slot : stage.uniform_buffers.slots) {
        ++index;
        if ((changed_groups_ >> slot.group & 1U) != 0) {
            queue_.emit(Command::set_uniform_buffer, stage.type, index, offset(slot),
                        sdk::align_up(entry(slot).size, 16), entry(slot).resource);
        }
    }
}

void PassBindings::send_storage_buffers(const PipelineStage& stage) {
    const std::vector<Slot>& slots = stage.storage_buffers.slots;
    uint32_t* words = queue_.add(Command::set_shader_buffers, ObjectKind::none, 2 + 3 * slots.size());
    words = std::ranges::copy(to_words(stage.type, stage.code.first_storage_buffer), words).out;
    for (const Slot slot : slots) {
        words = std::ranges::copy(to_words(offset(slot), entry(slot).size, entry(slot).resource), words).out;
    }
}

void PassBindings::send_images(const PipelineStage& stage) {
    constexpr uint32_t read_and_write = 3;
    uint32_t index = stage.code.first_image;
    for (const Slot slot : stage.images.slots) {
        const BoundEntry& bound = entry(slot);
        if (bound.copy) {
            has_copies_ = true;
            if (bound.writable) {
                queue_.emit(Command::memory_barrier, all_barriers);
                bound.copy->outdate();
            }
            bound.copy->refresh(transfers_);
            if (bound.writable && std::ranges::count(written_copies_, bound.copy.get()) == 0) {
                written_copies_.push_back(bound.copy.get());
            }
        }
        queue_.emit(Command::set_shader_images, stage.type, index++, bound.format, read_and_write, bound.offset,
                    bound.size, bound.resource);
    }
}

void PassBindings::send_views(const PipelineStage& stage) {
    for (const Slot slot : stage.textures.slots) {
        if (const auto& copy = entry(slot).copy) {
            has_copies_ = true;
            copy->refresh(transfers_);
        }
    }
    uint32_t* words = queue_.add(Command::set_sampler_views, ObjectKind::none, 2 + stage.textures.slots.size());
    words = std::ranges::copy(to_words(stage.type, 0), words).out;
    for (const Slot slot : stage.textures.slots) {
        *words++ = entry(slot).view.id();
    }
    stages_with_views_ |= 1U << to_word(stage.type);
}

void PassBindings::send_samplers(const PipelineStage& stage) {
    uint32_t* words = queue_.add(Command::bind_samplers, ObjectKind::none, 2 + stage.samplers.size());
    words = std::ranges::copy(to_words(stage.type, 0), words).out;
    for (const std::optional<Slot>& slot : stage.samplers) {
        *words++ = slot ? entry(*slot).sampler : fetch_sampler_->id();
    }
}

uint32_t PassBindings::value(const PipelineStage& stage, const tgsi::Constant& constant) const {
    switch (constant.kind) {
        using enum tgsi::Constant::Kind;
    case push_constant:
        return push_constants_[constant.index];
    case base_vertex:
        return numbers_.base_vertex;
    case base_instance:
        return numbers_.base_instance;
    case draw_index:
        return numbers_.draw_index;
    case storage_bytes:
        return entry(stage.storage_buffers.slots[constant.index]).size;
    case texture_levels:
        return entry(stage.textures.slots[constant.index]).levels;
    case zero:
        break;
    }
    return 0;
}

void PassBindings::send_constants(const PipelineStage& stage) {
    const size_t count = sdk::align_up(stage.code.constants.size(), 4); // The host reads whole vectors.
    uint32_t* words = queue_.add(Command::set_constants, ObjectKind::none, 2 + count);
    words = std::ranges::copy(to_words(stage.type, 0), words).out;
    std::fill_n(words + count - 4, 4, 0);
    for (const tgsi::Constant& constant : stage.code.constants) {
        *words++ = value(stage, constant);
    }
}

void PassBindings::write_copies_back() {
    for (ViewCopy* copy : written_copies_) {
        copy->write_back(transfers_);
    }
    written_copies_.clear();
}

void PassBindings::end_scope() {
    write_copies_back();
    if (std::exchange(has_copies_, false)) {
        changed_groups_ = all_groups; // The next dispatch must look at its copies again.
    }
}

void PassBindings::end_pass() {
    unbind_storage_buffers();
    for (uint32_t type = 0; type < shaders_.size(); ++type) {
        if ((stages_with_views_ >> type & 1U) != 0) {
            queue_.emit(Command::set_sampler_views, type, 0);
        }
    }
    if (states_[to_word(ObjectKind::depth_stencil)] != 0) {
        queue_.bind(ObjectKind::depth_stencil, 0);
    }
    pipeline_ = nullptr;
    shaders_ = {};
    states_ = {};
    stages_with_views_ = 0;
}

} // namespace pgfx::virgl
