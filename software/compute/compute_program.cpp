#include "compute/compute_program.hpp"

#include "compiler/region.hpp"
#include "compute/workgroup_layout.hpp"
#include "shader/ir/lower.hpp"

#include <polygfx/sdk/adapter.hpp>

namespace pgfx::software {

using namespace jit;

namespace {

class ComputeIo final : public StageIo {
public:
    ComputeIo(const WorkgroupLayout& layout, Value state, const std::array<Value, 3>& workgroup)
        : layout_(layout), state_(state), workgroup_(workgroup) {}

    void enter(Value vector) { vector_ = vector; }

    InputShape shape(const ir::Port& input) const override {
        if (input.built_in == ir::BuiltIn::local_invocation_id) {
            return layout_.local_id(input.component);
        }
        if (input.built_in == ir::BuiltIn::local_invocation_index) {
            return layout_.local_index();
        }
        const bool is_x = input.built_in == ir::BuiltIn::workgroup_id && input.component == 0;
        return is_x ? layout_.workgroup_x() : InputShape{LanePattern{}};
    }

    Value load_input(uint32_t /*slot*/) override { throw ir::Unsupported("a compute shader has an input variable"); }

    Value load_built_in(ir::BuiltIn built_in, uint32_t index) override {
        switch (built_in) {
        case ir::BuiltIn::local_invocation_id:
            return layout_.local_id_base(vector_, index);
        case ir::BuiltIn::local_invocation_index:
            return layout_.local_index_base(vector_);
        case ir::BuiltIn::workgroup_id:
            return workgroup_.at(index);
        default:
            return load_constant(i32, state_ + (offsetof(DispatchState, group_counts) + sizeof(uint32_t) * index));
        }
    }

private:
    const WorkgroupLayout& layout_;
    Value state_;
    std::array<Value, 3> workgroup_;
    Value vector_;
};

/// Specialisation constants can take a shader past the limits that its defaults kept to.
uint32_t count_invocations(const ir::Summary& summary) {
    constexpr pgfx_limits limits = sdk::maximum_limits();
    uint64_t count = 1;
    for (const uint32_t side : summary.workgroup_size) {
        count = std::min<uint64_t>(count * side, UINT32_MAX);
    }
    if (count == 0 || count > limits.workgroup_invocations) {
        throw ir::Unsupported("a workgroup has " + std::to_string(count) + " invocations; the limit is 1 to " +
                              std::to_string(limits.workgroup_invocations));
    }
    if (summary.shared_bytes > limits.workgroup_bytes) {
        throw ir::Unsupported("a workgroup has " + std::to_string(summary.shared_bytes) +
                              " bytes of shared memory; the limit is " + std::to_string(limits.workgroup_bytes));
    }
    return count;
}

/// The body of ComputeProgram::RowFunction. Gives the scratch bytes that it needs.
size_t emit_row(const ir::Shader& shader, const BindingMap& binding_map, std::span<const Value> arguments) {
    const Value state = arguments[0];
    const Value scratch = arguments[1];
    const Value end_x = arguments[3];
    Builder& builder = state.builder();
    const WorkgroupLayout layout(shader.summary);
    const size_t shared_extent = (shader.summary.shared_bytes + size_t{127}) & ~size_t{63};
    ShaderEnvironment environment{.binding_map = &binding_map,
                                  .bindings = load(pointer, state + offsetof(DispatchState, bindings)),
                                  .push_constants = load(pointer, state + offsetof(DispatchState, push_constants)),
                                  .shared_memory = scratch};
    environment.per_draw = emit_per_draw_values(builder, shader, environment);
    size_t waiting_bytes = 0;
    builder.for_range(arguments[2], end_x, layout.groups_per_vector(), [&](Value x) {
        // Otherwise a read before the first write would show which workgroup this thread ran last.
        clear_memory(scratch, shader.summary.shared_bytes);
        ComputeIo io(layout, state, {x, arguments[4], arguments[5]});
        const auto enter = [&](Value vector) {
            io.enter(vector);
            return layout.active_lanes(vector, end_x - x);
        };
        waiting_bytes = emit_shader_group(builder, shader, environment, io,
                                          {layout.vector_count(), enter, scratch + shared_extent});
    });
    return shared_extent + waiting_bytes;
}

} // namespace

ComputeProgram::ComputeProgram(Engine& engine, const Key& key, const ir::Shader& shader, const BindingMap& binding_map)
    : invocations_(count_invocations(shader.summary)) {
    code_ = engine.compile(key, [&](Builder& builder) {
        size_t bytes = 0;
        builder.function("run_row", none, {pointer, pointer, i32, i32, i32, i32},
                         [&](std::span<const Value> arguments) { bytes = emit_row(shader, binding_map, arguments); });
        // The code may come from the disk cache, so it carries this itself.
        builder.function("scratch_bytes", i32, {}, [&](std::span<const Value>) {
            builder.return_value(builder.constant(i32, static_cast<double>(bytes)));
        });
    });
    run_row_ = code_->function<RowFunction>("run_row");
    scratch_bytes_ = code_->function<uint32_t (*)()>("scratch_bytes")();
}

void ComputeProgram::run(const DispatchState& state, uint64_t first, uint32_t count, std::byte* scratch) const {
    const auto [width, height, depth] = state.group_counts;
    while (count != 0 && state.bindings->abort->load(std::memory_order_relaxed) == 0) {
        const uint32_t x = first % width;
        const uint32_t length = std::min(count, width - x);
        run_row_(&state, scratch, x, x + length, first / width % height, first / width / height);
        first += length;
        count -= length;
    }
}

} // namespace pgfx::software
