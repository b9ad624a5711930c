#include "shader/ir/passes.hpp"

#include <tuple>

namespace pgfx::ir {
namespace {

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
    if (std::ranges::find(items, item) == items.end()) {
        items.push_back(item);
    }
}

void note_access(Summary& summary, const Node& node) {
    const Access& access = node.access();
    if (access.space == Space::uniform_buffer || access.space == Space::storage_buffer) {
        add_once(summary.bindings, access.binding);
        summary.has_side_effects |= info(node.op).kind == Kind::effect;
    } else if (access.space == Space::push_constants) {
        const bool anywhere = node.operands[MemoryOperand::offset] != nullptr;
        const uint32_t begin = anywhere ? 0 : node.immediate;
        const uint32_t end = anywhere ? access.size : begin + 4 * static_cast<uint32_t>(node.results.size());
        const bool first = summary.push_constant_end == 0;
        summary.push_constant_begin = first ? begin : std::min(summary.push_constant_begin, begin);
        summary.push_constant_end = std::max(summary.push_constant_end, end);
    } else if (access.space == Space::scratch) {
        summary.scratch_bytes = std::max(summary.scratch_bytes, access.base + access.size);
    }
}

void note_image(Summary& summary, const Node& node) {
    const ImageAccess& image = node.image();
    add_once(summary.bindings, image.image);
    if (node.op == Op::image_sample || node.op == Op::image_gather || node.op == Op::image_lod) {
        add_once(summary.bindings, image.sampler);
    }
    summary.takes_derivatives |= image.lod == LodMode::implicit || image.lod == LodMode::bias;
    summary.has_side_effects |= info(node.op).kind == Kind::effect;
}

void note(Summary& summary, const Node& node) {
    if (node.op == Op::load_input || is_interpolation(node.op)) {
        add_once(summary.inputs, node.port());
    } else if (node.op == Op::store_output || node.op == Op::load_output) {
        add_once(summary.outputs, node.port());
    } else if (std::holds_alternative<Access>(node.detail)) {
        note_access(summary, node);
    } else if (is_image(node.op)) {
        note_image(summary, node);
    }
    summary.discards |= node.op == Op::demote;
    summary.takes_derivatives |= is_derivative(node.op);
    summary.has_loops |= node.op == Op::loop;
    summary.has_barriers |= node.op == Op::barrier;
    summary.reads_helper_flag |= node.op == Op::is_helper;
    summary.interpolates_explicitly |= is_interpolation(node.op);
}

} // namespace

void summarize(Shader& shader) {
    const Summary& old = shader.summary;
    Summary summary{.stage = old.stage,
                    .per_sample = old.per_sample,
                    .early_fragment_tests = old.early_fragment_tests,
                    .depth_promise = old.depth_promise,
                    .tessellation = old.tessellation,
                    .workgroup_size = old.workgroup_size,
                    .shared_bytes = old.shared_bytes,
                    .zeroes_shared = old.zeroes_shared,
                    .zeroes_scratch = old.zeroes_scratch};
    for_each_node(shader.body(), [&](const Node& node) { note(summary, node); });
    const auto order = [](const Port& port) { return std::tuple(port.built_in, port.location, port.component); };
    std::ranges::sort(summary.inputs, {}, order);
    std::ranges::sort(summary.outputs, {}, order);
    shader.summary = std::move(summary);
}

} // namespace pgfx::ir
