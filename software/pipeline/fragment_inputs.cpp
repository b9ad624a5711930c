#include "pipeline/fragment_inputs.hpp"

namespace pgfx::software {

using namespace jit;
using ir::BuiltIn;

namespace {

ir::Port port_of_slot(uint32_t slot) {
    return {.location = static_cast<uint8_t>(slot / 4), .component = static_cast<uint8_t>(slot % 4)};
}

Value look_up_offset(const std::array<int32_t, 4>& offsets, Value sample) {
    uint32_t packed = 0;
    for (size_t index = 0; index < offsets.size(); ++index) {
        packed |= static_cast<uint32_t>(offsets[index] + subpixels / 2) << (8 * index);
    }
    return to_float((packed >> ((sample & 3) * 8)) & UINT8_MAX) * (1.0F / subpixels) - 0.5F;
}

} // namespace

FragmentIo::FragmentIo(const ir::Summary& summary, const FragmentPlan& plan, Value job)
    : builder_(job.builder()), summary_(summary), plan_(plan), job_(job) {}

void FragmentIo::prepare(const FragmentPacket& packet, Value coverage, Value sample) {
    packet_ = packet;
    coverage_ = coverage;
    sample_ = sample;
    weights_.clear();
    for (size_t input = 0; input < summary_.inputs.size(); ++input) {
        store(broadcast(evaluate(summary_.inputs[input])), memory_ + input * lane_count * 4);
    }
}

Value FragmentIo::clip(FragmentPacket& packet, Value coverage) const {
    const auto& ports = plan_.varyings.ports;
    for (uint32_t sample = 0; sample < plan_.samples; ++sample) {
        const Weights weights = packet.weights(sample_offset(builder_.constant(i32, sample)));
        for (uint32_t word = 0; word < ports.size(); ++word) {
            if (ports[word].built_in == BuiltIn::clip_distance) {
                const Value distance = packet.varying(word, ir::Interpolation::perspective, weights);
                coverage = select(distance >= 0.0F, coverage, coverage & ~(1U << (4 * sample)));
            }
        }
    }
    return coverage;
}

PixelOffset FragmentIo::sample_offset(Value sample) const {
    if (plan_.samples == 1 || sample.empty()) {
        return {};
    }
    return {look_up_offset(sample_offsets_x, sample), look_up_offset(sample_offsets_y, sample)};
}

// The centre of a pixel that is covered wholly or not at all, and otherwise its first covered sample.
PixelOffset FragmentIo::centroid_offset() const {
    if (plan_.samples == 1) {
        return {};
    }
    const Value is_partial = not_equal(coverage_, 0x1111) & not_equal(coverage_, 0);
    const auto [x, y] = sample_offset(count_trailing_zeros(coverage_ | 0x1000) >> 2);
    return {select(is_partial, x, 0.0F), select(is_partial, y, 0.0F)};
}

const Weights& FragmentIo::weights_for(ir::Sampling sampling) {
    const auto [weights, is_new] = weights_.try_emplace(sampling);
    if (is_new) {
        const bool at_centroid = sampling == ir::Sampling::centroid && sample_.empty();
        weights->second = packet_->weights(at_centroid ? centroid_offset() : sample_offset(sample_));
    }
    return weights->second;
}

Value FragmentIo::evaluate(const ir::Port& port) {
    if (is_varying(port)) {
        const uint32_t word = plan_.varyings.find(port).value();
        return packet_->varying(word, plan_.varyings.ports[word].interpolation, weights_for(port.sampling));
    }
    switch (port.built_in) {
    case BuiltIn::frag_coord:
        return evaluate_coordinate(port.component);
    case BuiltIn::front_facing:
        return packet_->front_facing();
    case BuiltIn::sample_id:
        return sample_.empty() ? builder_.constant(i32, 0) : sample_;
    case BuiltIn::sample_position: {
        const auto [x, y] = sample_offset(sample_);
        return x.empty() ? builder_.constant(f32, 0.5) : (port.component == 0 ? x : y) + 0.5F;
    }
    case BuiltIn::sample_mask:
        return (coverage_ | coverage_ >> 3 | coverage_ >> 6 | coverage_ >> 9) & (port.component == 0 ? 0xF : 0);
    default:
        throw std::logic_error("a fragment shader reads a built-in of another stage");
    }
}

Value FragmentIo::evaluate_coordinate(uint32_t component) {
    const PixelOffset offset = sample_offset(sample_);
    if (component >= 2) {
        return component == 2 ? packet_->depth(offset) : packet_->inverse_w(weights_for(ir::Sampling::center));
    }
    const Value corner = component == 0 ? PGFX_LOAD_FIELD(i32, job_, FragmentJob, tile_x)
                                        : PGFX_LOAD_FIELD(i32, job_, FragmentJob, tile_y);
    const Value centre = (component == 0 ? packet_->x() : packet_->y()) + (to_float(corner) + 0.5F);
    return offset.x.empty() ? centre : centre + (component == 0 ? offset.x : offset.y);
}

Value FragmentIo::load(const ir::Port& wanted) const {
    const auto found =
        std::ranges::find_if(summary_.inputs, [&](const ir::Port& port) { return port.connects_to(wanted); });
    if (found == summary_.inputs.end()) {
        throw std::logic_error("a fragment shader reads an input that its summary lacks");
    }
    return jit::load(f32_lanes, memory_ + static_cast<size_t>(found - summary_.inputs.begin()) * lane_count * 4);
}

Value FragmentIo::load_input(uint32_t slot) {
    return load(port_of_slot(slot));
}

Value FragmentIo::load_built_in(BuiltIn built_in, uint32_t index) {
    const Value value = load({.built_in = built_in, .component = static_cast<uint8_t>(index)});
    return built_in == BuiltIn::front_facing ? as_int(value) < 0 : value;
}

// A shader that does this runs right after prepare(), and never on single pixels.
Value FragmentIo::interpolate(uint32_t slot, InterpolateAt where, Value x, Value y) {
    const PixelOffset offset = where == InterpolateAt::centroid ? centroid_offset()
                               : where == InterpolateAt::sample ? sample_offset(as_int(x))
                                                                : PixelOffset{as_float(x), as_float(y)};
    FragmentPacket packet = packet_.value();
    const uint32_t word = plan_.varyings.find(port_of_slot(slot)).value();
    return packet.varying(word, plan_.varyings.ports[word].interpolation, packet.weights(offset));
}

} // namespace pgfx::software
