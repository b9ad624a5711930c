// Branches, loops and leaves. A leave is a plain jump unless lanes are waiting somewhere on its way; then the running
// lanes are parked at their construct's end with their results, and those that waited go on.
#include "compiler/emitter.hpp"

namespace pgfx::software {

using namespace jit;
using ir::Op;

void Emitter::find_lost_lanes() {
    loses_lanes_.resize(shader_.nodes.size());
    ir::for_each_node(shader_.body(), [&](const ir::Node& node) {
        bool is_partial = false;
        for (const ir::Node* owner = node.block->owner; node.op == Op::leave && owner != node.parent;
             owner = owner->block->owner) {
            is_partial = is_partial || uniformity_.diverges(*owner);
            loses_lanes_[owner->id] = loses_lanes_[owner->id] || is_partial;
        }
    });
}

/// Ends the current machine block, unless `block` is the function's own.
void Emitter::emit_block(const ir::Block& block) {
    for (const ir::Node* node : block.nodes) {
        if (ir::is_construct(node->op)) {
            emit_construct(*node);
        } else if (node->op == Op::leave) {
            emit_leave(*node);
        } else if (node->op == Op::repeat) {
            emit_repeat(*node);
        } else if (!node->per_draw || !has_per_draw_) {
            emit_node(*node);
        }
    }
    if (block.owner != nullptr && ir::is_construct(block.nodes.back()->op)) {
        builder_.jump(resume_point(block));
    }
}

Block Emitter::resume_point(const ir::Block& block) {
    const ir::Node* waiting = uniformity_.innermost_divergent(block, nullptr);
    return waiting == nullptr ? finish_ : constructs_.at(waiting).resume;
}

void Emitter::emit_construct(const ir::Node& node) {
    const bool waits = waits_[node.id];
    const bool loses_lanes = loses_lanes_[node.id];
    Construct& construct = constructs_[&node];
    construct.end = builder_.make_block();
    construct.resume = construct.end;
    construct.sources.resize(node.results.size());
    for (const ir::Node* result : node.results) {
        const Type type = scalar_type(result->type).times(uniformity_.varies(result) ? lane_count : 1);
        construct.results.push_back(make_cell(type, waits));
        construct.results.back().set(builder_.constant(type, 0));
    }
    if (loses_lanes) {
        construct.arrived = make_cell(mask_lanes, waits);
        construct.arrived.set(builder_.constant(mask_lanes, 0));
    }
    const HeldMask entered = hold(mask_, waits && !loses_lanes);

    if (node.op == Op::branch) {
        emit_branch(node, construct);
    } else if (node.op == Op::loop) {
        emit_loop(node, construct);
    } else {
        emit_block(*node.body);
    }

    builder_.move_to(construct.end);
    mask_ = loses_lanes ? construct.arrived.get() : release(entered);
    if (loses_lanes && uniformity_.diverges(node) && !node.leaves.empty()) {
        Block onwards = builder_.make_block();
        builder_.branch(any(mask_), onwards, resume_point(*node.block));
        builder_.move_to(onwards);
    }
    for (size_t index = 0; index < node.results.size(); ++index) {
        define(node.results[index], construct.results[index].get());
    }
}

void Emitter::emit_branch(const ir::Node& node, Construct& construct) {
    const Value condition = value(node.operands[0]);
    const Value entered = mask_;
    Block otherwise = builder_.make_block();
    if (!uniformity_.varies(node.operands[0])) {
        Block then = builder_.make_block();
        builder_.branch(condition, then, otherwise);
        builder_.move_to(then);
        emit_block(*node.body);
        builder_.move_to(otherwise);
        mask_ = entered;
        emit_block(*node.otherwise);
        return;
    }
    const HeldMask waiting = hold(entered & ~condition, waits_[node.id]);
    construct.resume = otherwise;
    emit_side(*node.body, entered & condition, otherwise);
    builder_.move_to(otherwise);
    construct.resume = construct.end;
    emit_side(*node.otherwise, release(waiting), construct.end);
}

void Emitter::emit_side(const ir::Block& side, Value lanes, Block next) {
    // Parking no lanes does no harm, and costs less than a jump that is hard to predict.
    if (side.nodes.front()->op == Op::leave) {
        park(*side.nodes.front(), lanes);
        builder_.jump(next);
        return;
    }
    Block inside = builder_.make_block();
    builder_.branch(any(lanes), inside, next);
    builder_.move_to(inside);
    mask_ = lanes;
    emit_block(side);
}

void Emitter::emit_loop(const ir::Node& node, Construct& construct) {
    const bool waits = waits_[node.id];
    for (size_t index = 0; index < node.parameters.size(); ++index) {
        const bool has_base = lanes_.pattern(node.parameters[index]) != nullptr;
        const Type type = scalar_type(node.parameters[index]->type).times(has_base ? 1 : lane_count);
        construct.parameters.emplace_back(builder_, type);
        construct.parameters.back().set(has_base ? base(node.operands[index]) : value(node.operands[index]));
    }
    const bool thins_out = uniformity_.diverges(node) || loses_lanes_[node.id];
    if (thins_out || (waits && mask_.raw() != entry_mask_.raw())) {
        construct.running = Cell(builder_, mask_lanes);
        construct.running.set(mask_);
    }
    construct.header = builder_.make_block();
    builder_.jump(construct.header);
    builder_.move_to(construct.header);
    mask_ = construct.running.empty() ? mask_ : construct.running.get();
    for (size_t index = 0; index < node.parameters.size(); ++index) {
        define(node.parameters[index], construct.parameters[index].get());
    }
    emit_block(*node.body);
}

void Emitter::emit_repeat(const ir::Node& node) {
    const Construct& loop = constructs_.at(node.parent);
    for (size_t index = 0; index < node.operands.size(); ++index) {
        const Cell& parameter = loop.parameters[index];
        parameter.set(parameter.type().lanes == 1 ? base(node.operands[index]) : value(node.operands[index]));
    }
    if (!loop.running.empty()) {
        loop.running.set(mask_);
    }
    const Value flag = load_constant(pointer, environment_.bindings + offsetof(Bindings, abort));
    builder_.if_rarely(not_equal(load_volatile(i32, flag), 0), [&] { builder_.jump(finish_); });
    builder_.jump(loop.header);
}

void Emitter::emit_leave(const ir::Node& node) {
    park(node, mask_);
    const ir::Node* waiting = uniformity_.innermost_divergent(*node.block, node.parent);
    builder_.jump(waiting == nullptr ? constructs_.at(node.parent).end : constructs_.at(waiting).resume);
}

void Emitter::park(const ir::Node& leave, Value lanes) {
    const ir::Node& target = *leave.parent;
    Construct& construct = constructs_.at(&target);
    const bool diverges = uniformity_.diverges(target);
    if (!construct.arrived.empty()) {
        construct.arrived.set(diverges ? construct.arrived.get() | lanes : lanes);
    }
    for (size_t index = 0; index < leave.operands.size(); ++index) {
        const ir::Node* source = leave.operands[index];
        if (source->op == Op::undefined) {
            continue;
        }
        // Other lanes need keeping only if some may have arrived before, with another value.
        const ir::Node*& known = construct.sources[index];
        const bool is_alone = (known == nullptr || known == source) && !ir::may_recur(leave);
        known = is_alone ? source : target.results[index];
        const Cell& result = construct.results[index];
        const bool blends = diverges && !is_alone && result.type().lanes > 1;
        result.set(blends ? select(lanes, value(source), result.get()) : value(source));
    }
}

} // namespace pgfx::software
