// Bind groups and push constants, and the checks of a pipeline against the groups that are set.
#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "encoder/encoder.hpp"

#include <polygfx/frame.h>

#include <bit>

namespace pgfx::frontend {
namespace {

void check_dynamic_offsets(const BindGroup& group, const uint32_t* offsets, uint32_t count) {
    if (count != group.dynamic.size()) {
        refuse(ErrorId::dynamic_offset_count, "{} takes {} dynamic offsets, and {} are given", group.name(),
               group.dynamic.size(), count);
    }
    for (uint32_t index = 0; index < count; ++index) {
        require_pointer(offsets, "dynamic_offsets");
        require_multiple(offsets[index], PGFX_BUFFER_BINDING_ALIGNMENT, "a dynamic offset");
        const BindGroup::Dynamic& dynamic = group.dynamic[index];
        if (offsets[index] > dynamic.most_offset) {
            refuse(
                ErrorId::buffer_out_of_range,
                "a dynamic offset of {} moves binding {} of {} ({} bytes at offset {}) past the end of {} ({} bytes)",
                offsets[index], dynamic.entry->binding, group.name(), dynamic.entry->size, dynamic.entry->offset,
                dynamic.buffer->name(), dynamic.buffer->desc.size);
        }
    }
}

// The rule that a texture and a sampler with these traits break, or null.
const char* sampling_fault(uint32_t texture, bool filterable, uint32_t sampler, bool compares) {
    if (compares && (texture & Bound::not_depth) != 0) {
        return "the shader compares, and the view is not of depth";
    }
    if (compares && (sampler & Bound::plain_sampler) != 0) {
        return "the shader compares, and the sampler has no `compare`";
    }
    if (!compares && (sampler & Bound::comparing_sampler) != 0) {
        return "the sampler has a `compare`, and the shader doesn't compare";
    }
    if ((!filterable || (texture & Bound::integer) != 0) && (sampler & Bound::linear_sampler) != 0) {
        return "the view can't be filtered, so all three of the sampler's filters must be nearest";
    }
    if ((texture & Bound::integer) != 0 && (sampler & Bound::border_sampler) != 0) {
        return "an integer view can't be sampled with a border";
    }
    return nullptr;
}

} // namespace

void Encoder::set_bind_group(uint32_t index, pgfx_bind_group handle, const uint32_t* offsets, uint32_t count) {
    require_range(index, 0, PGFX_MAX_BIND_GROUPS - 1, "the index");
    const uint32_t place = hold(handle.id, Kind::bind_group);
    const auto& group = held<BindGroup>(place);
    check_dynamic_offsets(group, offsets, count);
    GroupBinding& binding = state_.groups[index];
    if (binding.group == &group && count == 0) {
        return;
    }
    make_room(sizeof(pgfx_cmd_set_bind_group) + align_up(count * sizeof(uint32_t), 8));
    if (noted_[place] == 0) {
        if (role_ != compute_pass) {
            require_no_hazard(group.render_uses, "one render pass");
        }
        add_uses(role_ == compute_pass ? group.compute_uses : group.render_uses);
        noted_[place] = 1;
    }
    if (binding.group != &group) {
        binding.group = &group;
        state_.dirty |= 1U << index | dirty_uses;
    }
    std::copy_n(offsets, count, binding.offsets.begin());
    put_group(index);
}

void Encoder::put_group(uint32_t index) {
    const GroupBinding& binding = state_.groups[index];
    const auto count = static_cast<uint32_t>(binding.group->dynamic.size());
    put(pgfx_cmd_set_bind_group{.group = {binding.group->id}, .index = index, .offset_count = count},
        binding.offsets.data(), count * sizeof(uint32_t));
}

void Encoder::check_demand(const ShaderBinding& demand, const BindGroup& group) {
    const pgfx_binding_info& info = *demand.info;
    const Bound& bound = group.bound[demand.index];
    if (bound.least_bytes < info.min_bytes) {
        refuse(ErrorId::binding_too_small, "the shader's {} takes {} bytes, and {} binds {}", demand.name(),
               info.min_bytes, group.name(), bound.least_bytes);
    }
    if (info.entry.format != PGFX_FORMAT_NONE && bound.formats != format_bit(info.entry.format)) {
        refuse(ErrorId::layout_mismatch, "the shader's {} is {}, and {} binds {}", demand.name(),
               format_name(info.entry.format), group.name(),
               format_name(first_format(bound.formats & ~format_bit(info.entry.format))));
    }
    const FormatSet atomic = info.atomic != 0 ? bound.formats : 0;
    if ((atomic & ~state_.atomic_formats) != 0) {
        refuse(ErrorId::format_unsupported, "the shader's {} is used atomically, which this device can't do in {}",
               demand.name(), format_name(first_format(atomic & ~state_.atomic_formats)));
    }
    state_.used_atomically |= atomic;
}

void Encoder::check_sampling(const ShaderSampling& sampling) {
    const BindGroup& textures = *state_.groups[sampling.texture.group].group;
    const Bound& view = textures.bound[sampling.texture.index];
    const uint32_t sampler = state_.groups[sampling.sampler.group].group->bound[sampling.sampler.index].traits;
    const bool filterable = (view.formats & ~state_.filterable_formats) == 0;
    if (const char* fault = sampling_fault(view.traits, filterable, sampler, sampling.compares)) {
        refuse(ErrorId::sampler_mismatch, "{}, which is {} in {}, is sampled through {}, but {}",
               sampling.texture.name(), format_name(first_format(view.formats)), textures.name(),
               sampling.sampler.name(), fault);
    }
    state_.filtered |= (sampler & Bound::linear_sampler) != 0 ? view.formats : 0;
}

void Encoder::check_group(uint32_t index) {
    const Pipeline& pipeline = *state_.pipeline;
    const BindGroup* group = state_.groups[index].group;
    if (group == nullptr) {
        refuse(ErrorId::no_bind_group, "{} needs group {}, which is not set", pipeline.name(), index);
    }
    if (!group->layout->equals(*pipeline.layouts[index])) {
        refuse(ErrorId::layout_mismatch, "{} was made for {}, whose entries differ from those of group {} of {}",
               group->name(), group->layout->name(), index, pipeline.name());
    }
    for (const ShaderBinding& demand : pipeline.demands[index]) {
        check_demand(demand, *group);
    }
}

void Encoder::check_groups() {
    if (state_.pipeline == nullptr) {
        refuse(ErrorId::no_pipeline, "{} has no pipeline set", name());
    }
    const uint32_t changed = state_.dirty & state_.pipeline->group_mask;
    if (changed != 0) {
        for (uint32_t rest = changed; rest != 0; rest &= rest - 1) {
            check_group(std::countr_zero(rest));
        }
        for (const ShaderSampling& sampling : state_.pipeline->samplings) {
            check_sampling(sampling);
        }
    }
    state_.dirty &= ~dirty_groups;
}

void Encoder::set_push_constants(uint32_t offset, const void* data, uint32_t size) {
    require_multiple(offset, 4, "the offset");
    require_multiple(size, 4, "the size");
    require_range(uint64_t{offset} + size, 0, PGFX_MAX_PUSH_CONSTANT_BYTES, "the end of the range");
    if (size != 0) {
        require_pointer(data, "data");
        put(pgfx_cmd_set_push_constants{.offset = offset, .size = size}, data, size);
    }
}

void Encoder::put_push_constants() {
    put(pgfx_cmd_set_push_constants{.size = PGFX_MAX_PUSH_CONSTANT_BYTES}, state_.push_constants.data(),
        PGFX_MAX_PUSH_CONSTANT_BYTES);
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_set_bind_group(pgfx_encoder handle, uint32_t index, pgfx_bind_group group,
                                const uint32_t* dynamic_offsets, uint32_t offset_count) {
    return encoder_call("set_bind_group", handle,
                        [&](Encoder& encoder) { encoder.set_bind_group(index, group, dynamic_offsets, offset_count); });
}
