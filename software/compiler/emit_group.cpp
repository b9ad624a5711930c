// Barriers. The vectors of a group take turns: each runs until its next barrier, notes which that was, and gives way.
// Every value that is used after a barrier is kept in memory, with a place for each vector.
#include "compiler/emitter.hpp"
#include "shader/ir/lower.hpp"

namespace pgfx::software {

using namespace jit;
using ir::Op;

namespace {

constexpr size_t max_stack_bytes = size_t{2} << 20;
constexpr size_t max_group_bytes = size_t{256} << 20;
constexpr uint32_t finished_phase = ~0U;

/// Numbers the stretches between barriers in program order.
class WaitFinder {
public:
    WaitFinder(const ir::Shader& shader, std::vector<bool>& waits) : waits_(waits), stretches_(waits.size()) {
        ir::for_each_node(shader.body(), [&](const ir::Node& node) {
            for (const ir::Node* owner = node.block->owner; node.op == Op::barrier && owner != nullptr;
                 owner = owner->block->owner) {
                waits_[owner->id] = true;
            }
        });
        visit(shader.body());
    }

private:
    void visit(const ir::Block& block) {
        for (const ir::Node* node : block.nodes) {
            for (const ir::Node* operand : node->operands) {
                if (operand != nullptr && !operand->per_draw && stretches_[operand->id] != stretch_) {
                    waits_[operand->id] = true;
                }
            }
            // The top of a loop comes after the barriers of the iteration before.
            stretch_ += node->op == Op::barrier || (node->op == Op::loop && waits_[node->id]) ? 1 : 0;
            note(node->parameters);
            for (const ir::Block* inner : {node->body, node->otherwise}) {
                if (inner != nullptr) {
                    visit(*inner);
                }
            }
            stretches_[node->id] = stretch_;
            note(node->results);
        }
    }

    void note(const std::vector<ir::Node*>& values) {
        for (const ir::Node* value : values) {
            if (value != nullptr) {
                stretches_[value->id] = stretch_;
            }
        }
    }

    std::vector<bool>& waits_;
    std::vector<uint32_t> stretches_;
    uint32_t stretch_ = 0;
};

} // namespace

/// Memory for each vector: where it starts, and the current vector's offset in it.
std::pair<Value, Value> Emitter::reserve(uint32_t bytes_per_vector) {
    const size_t bytes = (size_t{bytes_per_vector} * group_->vector_count + 63) & ~size_t{63};
    const bool on_stack = group_->memory.empty();
    const size_t limit = on_stack ? max_stack_bytes : max_group_bytes;
    if (reserved_bytes_ + bytes > limit) {
        throw ir::Unsupported("the shader keeps more than " + std::to_string(limit) + " bytes across a barrier");
    }
    Block here = builder_.current_block();
    builder_.move_to(prologue_);
    const Value memory = on_stack ? builder_.stack_memory(bytes) : group_->memory + reserved_bytes_;
    const Value offset = vector_ * bytes_per_vector;
    builder_.move_to(here);
    reserved_bytes_ += bytes;
    return {memory, offset};
}

Cell Emitter::make_cell(Type type, bool outlasts_barrier) {
    if (!outlasts_barrier) {
        return {builder_, type};
    }
    const auto [memory, offset] = reserve(4 * type.lanes);
    return {memory, offset, type};
}

Emitter::HeldMask Emitter::hold(Value lanes, bool outlasts_barrier) {
    if (!outlasts_barrier || lanes.raw() == entry_mask_.raw()) {
        return {.value = lanes};
    }
    const Cell cell = make_cell(mask_lanes, true);
    cell.set(lanes);
    return {.cell = cell};
}

void Emitter::emit_barrier() {
    if (group_ == nullptr) {
        return;
    }
    const HeldMask held = hold(mask_, true);
    resumptions_.push_back(builder_.make_block());
    phase_.set(builder_.constant(i32, static_cast<double>(resumptions_.size())));
    builder_.jump(suspend_);
    builder_.move_to(resumptions_.back());
    mask_ = release(held);
}

/// One turn of one vector.
void Emitter::emit_turn(const Variable& is_first_round, const Variable& is_unfinished) {
    const Value active = group_->enter(vector_);
    const Value lanes = active.empty() ? active : broadcast(active);
    prologue_ = builder_.current_block();
    Block start = builder_.make_block();
    Block after = builder_.make_block();
    suspend_ = builder_.make_block();
    builder_.move_to(start);
    phase_ = make_cell(i32, true);
    if (shader_.summary.scratch_bytes != 0) {
        const auto [memory, offset] = reserve(scratch_extent(shader_.summary));
        builder_.move_to(prologue_);
        scratch_ = memory + offset;
        builder_.move_to(start);
    }
    emit_body(lanes);
    phase_.set(builder_.constant(i32, finished_phase));
    builder_.jump(after);

    builder_.move_to(suspend_);
    is_unfinished.set(1);
    builder_.jump(after);

    builder_.move_to(prologue_);
    builder_.if_then(is_first_round.get(), [&] { builder_.jump(start); });
    const Value phase = phase_.get();
    for (size_t index = 0; index < resumptions_.size(); ++index) {
        builder_.if_then(equal(phase, index + 1), [&] { builder_.jump(resumptions_[index]); });
    }
    builder_.jump(after);
    builder_.move_to(after);
}

size_t Emitter::emit_group(const ShaderGroup& group) {
    if (!has_per_draw_) {
        emit_per_draw();
    }
    // The lanes of one vector are in step as it is.
    if (!shader_.summary.has_barriers || group.vector_count == 1) {
        builder_.for_range(0, group.vector_count, 1, [&](Value vector) { emit_body(group.enter(vector)); });
        return 0;
    }
    group_ = &group;
    const WaitFinder finder(shader_, waits_);
    const Variable is_first_round(builder_.constant(boolean, 1));
    const Variable is_unfinished(builder_.constant(boolean, 1));
    builder_.while_loop([&] { return is_unfinished.get(); },
                        [&] {
                            is_unfinished.set(0);
                            builder_.for_range(0, group.vector_count, 1, [&](Value vector) {
                                vector_ = vector;
                                emit_turn(is_first_round, is_unfinished);
                            });
                            is_first_round.set(0);
                        });
    return group.memory.empty() ? 0 : reserved_bytes_;
}

} // namespace pgfx::software
