// Finds the memory that an operation means; region.cpp makes the access.
#include "compiler/emitter.hpp"
#include "shader/ir/lower.hpp"

namespace pgfx::software {

using namespace jit;
using ir::MemoryOperand;
using ir::Op;
using ir::Space;

namespace {

uint32_t fixed_size(const ir::Access& access) {
    return access.space == Space::push_constants ? std::min<uint32_t>(access.size, PGFX_MAX_PUSH_CONSTANT_BYTES)
                                                 : access.size;
}

} // namespace

const BindingSlot& Emitter::slot_of(const ir::Binding& binding) const {
    for (const BindingSlot& slot : *environment_.binding_map) {
        if (slot.group == binding.group && slot.entry.binding == binding.binding && slot.entry.count >= binding.count) {
            return slot;
        }
    }
    throw ir::Unsupported("the layout of group " + std::to_string(binding.group) + " has no binding " +
                          std::to_string(binding.binding) + " with " + std::to_string(binding.count) + " elements");
}

Value Emitter::descriptor(const ir::Binding& binding, Value element) {
    const BindingSlot& slot = slot_of(binding);
    const Value group =
        load_constant(pointer, environment_.bindings + (offsetof(Bindings, groups) + slot.group * sizeof(void*)));
    const Value first = group + slot.first_descriptor * sizeof(Descriptor);
    return element.empty() ? first : first + element * sizeof(Descriptor);
}

Region Emitter::region_of(const ir::Access& access, Value element) {
    Region region{
        .size = builder_.constant(i32, fixed_size(access)), .read_only = access.read_only, .coherent = access.coherent};
    if (access.space == Space::push_constants) {
        region.base = environment_.push_constants;
    } else if (access.space == Space::table) {
        region.base = tables_ + access.base;
    } else if (access.space == Space::shared || access.space == Space::scratch) {
        region.of_thread = true;
        region.interleaved = access.space == Space::scratch;
        region.base =
            region.interleaved ? scratch_ + access.base * lane_count : environment_.shared_memory + access.base;
    } else {
        const Value entry = descriptor(access.binding, element);
        region.base = load_constant(pointer, entry + offsetof(Descriptor, data));
        region.size = resize(load_constant(i64, entry + offsetof(Descriptor, size)), Scalar::i32);
        if (const BindingSlot& slot = slot_of(access.binding); slot.entry.dynamic != 0) {
            const size_t index = slot.group * PGFX_MAX_DYNAMIC_OFFSETS + slot.first_dynamic_offset;
            const Value first = environment_.bindings + (offsetof(Bindings, dynamic_offsets) + 4 * index);
            region.base = region.base + load_constant(i32, element.empty() ? first : first + element * 4);
        }
    }
    return region;
}

/// Where no check is needed, the constant part moves into the region's base, which costs no instruction.
Address Emitter::address_of(const ir::Node& node, uint32_t words, Region& region) {
    const ir::Access& access = node.access();
    const ir::Node* offset = node.operands[MemoryOperand::offset];
    const LanePattern* pattern = lanes_.pattern(offset);
    const Range range = lanes_.range(offset);
    const int64_t displacement = static_cast<int32_t>(node.immediate);
    Address address{.offset = offset == nullptr ? builder_.constant(i32, 0) : base(offset),
                    .pattern = pattern == nullptr || pattern->is_uniform() ? nullptr : pattern,
                    .in_bounds = access.space > Space::storage_buffer && range.lowest + displacement >= 0 &&
                                 range.highest + displacement + int64_t{4} * words <= fixed_size(access),
                    .may_be_consecutive = shader_.summary.stage == ir::Stage::compute && access.space != Space::table};
    if (address.in_bounds && range.lowest >= 0 && displacement >= 0) {
        region.base = region.base + node.immediate * (region.interleaved ? lane_count : 1);
    } else {
        address.offset = address.offset + node.immediate;
    }
    return address;
}

Words Emitter::emit_memory(const ir::Node& node, Value element, const WriteMask& mask) {
    Region region = region_of(node.access(), element);
    Words data;
    for (const ir::Node* operand : std::span(node.operands).subspan(MemoryOperand::data)) {
        data.push_back(value(operand));
    }
    if (node.op == Op::buffer_size) {
        return {region.size};
    }
    const uint32_t count = node.op == Op::store ? data.size() : node.results.size();
    const Address address = address_of(node, count, region);
    if (node.op == Op::atomic) {
        return {update_word(region, address, node.access().atomic, data[0], data[1], mask.lanes)};
    }
    if (node.op == Op::store) {
        store_words(region, address, data, mask);
        return {};
    }
    const auto used = std::ranges::find_if(node.results, [](const ir::Node* result) { return result != nullptr; });
    return load_words(region, address, scalar_type((*used)->type), count);
}

/// Where lanes may pick different elements of an array of bindings, the operation runs once for each that is picked.
void Emitter::emit_resource_access(const ir::Node& node) {
    const bool is_image = ir::is_image(node.op);
    const std::array<Value, 2> elements = {
        value(node.operands[is_image ? ir::ImageOperand::image_element : MemoryOperand::element]),
        is_image ? value(node.operands[ir::ImageOperand::sampler_element]) : Value()};
    const auto run = [&](const std::array<Value, 2>& chosen, const WriteMask& mask) {
        return is_image ? emit_image(node, chosen, mask.lanes) : emit_memory(node, chosen[0], mask);
    };
    const std::vector<const ir::Node*> results =
        node.op == Op::buffer_size ? std::vector{&node}
                                   : std::vector<const ir::Node*>(node.results.begin(), node.results.end());
    WriteMask mask;
    if (!is_image && node.access().space == Space::scratch) {
        mask = {.lanes = mask_, .is_full = mask_.raw() == entry_mask_.raw()}; // Helpers have variables too.
    } else if (ir::info(node.op).kind == ir::Kind::effect) {
        mask = write_mask();
    }
    const Words words = std::ranges::none_of(elements, &Value::is_vector)
                            ? run(elements, mask)
                            : for_each_element(elements, results, mask, run);
    for (size_t index = 0; index < results.size(); ++index) {
        define(results[index], words[index]);
    }
}

Words Emitter::for_each_element(const std::array<Value, 2>& elements, const std::vector<const ir::Node*>& results,
                                const WriteMask& mask, const ElementAccess& access) {
    std::vector<Variable> merged;
    merged.reserve(results.size());
    for (const ir::Node* result : results) {
        merged.emplace_back(
            builder_.constant(scalar_type(result == nullptr ? ir::Type::integer : result->type).times(lane_count), 0));
    }
    const Variable remaining(mask_);
    builder_.while_loop(
        [&] { return any(remaining.get()); },
        [&] {
            Value same = remaining.get();
            const Value lane = count_trailing_zeros(lane_bits(same));
            const std::array<Value, 2> chosen = {extract(elements[0], lane), extract(elements[1], lane)};
            for (size_t index = 0; index < 2; ++index) {
                same = elements[index].is_vector() ? same & equal(elements[index], chosen[index]) : same;
            }
            const Words words =
                access(chosen, {.lanes = mask.lanes.empty() ? same : same & mask.lanes, .may_be_empty = true});
            for (size_t index = 0; index < results.size(); ++index) {
                if (results[index] != nullptr) {
                    merged[index].set(select(same, words[index], merged[index].get()));
                }
            }
            remaining.set(remaining.get() & ~same);
        });
    Words words(results.size());
    std::ranges::transform(merged, words.begin(), &Variable::get);
    return words;
}

} // namespace pgfx::software
