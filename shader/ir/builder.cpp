#include "shader/ir/builder.hpp"

#include "shader/ir/lower.hpp"

#include <bit>

namespace pgfx::ir {
namespace {

constexpr size_t max_nodes = 500'000;
/// Room for all that polygfx/shader/limits.hpp allows: a loop or a switch takes two levels here.
constexpr size_t max_depth = 576;
/// Up to this cost, running both sides of a branch is cheaper than a mask and a mispredicted jump.
constexpr uint32_t max_flattened_cost = 16;

Type type_of(Op op, const Node* a, const Node* b) {
    if ((op >= Op::ieq && op <= Op::sle) || (op >= Op::feq && op <= Op::fle)) {
        return Type::boolean;
    }
    switch (op) {
    case Op::float_to_signed:
    case Op::float_to_unsigned:
    case Op::float_to_half:
        return Type::integer;
    case Op::signed_to_float:
    case Op::unsigned_to_float:
    case Op::half_to_float:
        return Type::real;
    case Op::bitcast:
        return a->type == Type::real ? Type::integer : Type::real;
    case Op::select:
        return b->type;
    default:
        return a->type;
    }
}

bool is_movable(const Node& node) {
    return info(node.op).kind == Kind::pure || (node.op == Op::load && node.access().read_only);
}

bool is_shareable(const Node& node) {
    return is_movable(node) || (is_image(node.op) && node.image().image.kind != BindingKind::storage_image);
}

bool is_per_draw(const Node& node) {
    return is_movable(node) && !std::holds_alternative<Port>(node.detail) &&
           std::ranges::all_of(node.operands, [](const Node* value) { return value == nullptr || value->per_draw; });
}

size_t hash_of(const Node& node) {
    size_t hash = static_cast<size_t>(node.op) + (size_t{node.immediate} << 8);
    for (const Node* operand : node.operands) {
        hash = hash * 1'000'003 + (operand == nullptr ? 0 : operand->id);
    }
    if (const auto* port = std::get_if<Port>(&node.detail)) {
        hash += (port->location * 4U + port->component) << 8;
    }
    return hash;
}

/// The node of `block` that is `node` or holds it.
const Node* holder_in(const Block* block, const Node* node) {
    while (node->block != block) {
        node = node->block->owner;
    }
    return node;
}

/// Whether `value` comes before `user` in the innermost block around both. What is still open comes last.
bool precedes(const Node* value, const Node* user, const Block* common) {
    const Node* source = holder_in(common, value->op == Op::result ? value->parent : value);
    return user == nullptr || source->op == Op::parameter || source->position < holder_in(common, user)->position;
}

bool ends_by_leaving(const Block* block, const Node* construct) {
    return !block->nodes.empty() && block->nodes.back()->op == Op::leave && block->nodes.back()->parent == construct;
}

bool is_worth_flattening(const Node* branch) {
    uint32_t cost = 0;
    for (const Block* side : {branch->body, branch->otherwise}) {
        if (!ends_by_leaving(side, branch)) {
            return false;
        }
        for (const Node* node : side->nodes) {
            cost += is_movable(*node) || node->op == Op::leave ? info(node->op).cost : max_flattened_cost + 1;
        }
    }
    return cost <= max_flattened_cost;
}

} // namespace

Builder::Builder(Shader& shader) : shader_(shader) {
    path_.push_back(make_block(nullptr));
}

Node* Builder::make(Node&& node, Block* block) {
    if (shader_.nodes.size() == max_nodes) {
        throw Unsupported("the shader has more than " + std::to_string(max_nodes) + " operations once inlined");
    }
    node.id = static_cast<uint32_t>(shader_.nodes.size());
    node.block = block;
    cost_ += info(node.op).cost;
    return &shader_.nodes.emplace_back(std::move(node));
}

void Builder::append(Block* block, Node* node) {
    node->position = appended_++;
    block->nodes.push_back(node);
}

Block* Builder::make_block(Node* owner) {
    return &shader_.blocks.emplace_back(Block{.owner = owner, .open = true});
}

Node* Builder::constant(Type type, uint32_t bits) {
    Node*& node = constants_[uint64_t{bits} << 8 | static_cast<uint64_t>(type)];
    if (node == nullptr) {
        node = make({.op = Op::constant, .type = type, .per_draw = true, .immediate = bits}, path_.front());
    }
    return node;
}

Node* Builder::real(float value) {
    return constant(Type::real, std::bit_cast<uint32_t>(value));
}

Node* Builder::undefined(Type type) {
    Node*& node = constants_[0x80 | static_cast<uint64_t>(type)];
    if (node == nullptr) {
        node = make({.op = Op::undefined, .type = type, .per_draw = true}, path_.front());
    }
    return node;
}

Node* Builder::apply(Op op, Node* a, Node* b, Node* c) {
    a = visible(a);
    b = visible(b);
    c = visible(c);
    const Type type = type_of(op, a, b);
    if (is_constant(a) && (b == nullptr || is_constant(b)) && (c == nullptr || is_constant(c))) {
        const auto bits = [](const Node* value) { return value == nullptr ? 0 : value->immediate; };
        if (const auto folded = evaluate(op, bits(a), bits(b), bits(c))) {
            return constant(type, type == Type::boolean ? *folded & 1 : *folded);
        }
    }
    if (Node* simpler = simplify(op, a, b, c)) {
        return simpler;
    }
    Node node{.op = op,
              .type = type,
              .exact = (exact || invariant) && op >= Op::fadd && op <= Op::fma,
              .operands = {a, b, c}};
    std::erase(node.operands, nullptr);
    return add(std::move(node));
}

Node* Builder::select(Node* condition, Node* if_true, Node* if_false) {
    return apply(Op::select, condition, if_true, if_false);
}

Node* Builder::multiply_add(Node* a, Node* b, Node* c) {
    return exact || !fuses ? apply(Op::fadd, apply(Op::fmul, a, b), c) : apply(Op::fma, a, b, c);
}

Node* Builder::find_equal(const Node& node, size_t hash, Type result_type, size_t result_count) const {
    const auto [first, last] = shared_.equal_range(hash);
    for (auto entry = first; entry != last; ++entry) {
        const Node& other = *entry->second;
        if (other.block->open && other.op == node.op && other.exact == node.exact &&
            other.immediate == node.immediate && other.operands == node.operands && other.detail == node.detail &&
            other.results.size() == result_count && (result_count == 0 || other.results[0]->type == result_type)) {
            return entry->second;
        }
    }
    return nullptr;
}

/// The block before the outermost loop in which no operand changes. A construct joins its block when it is closed, so
/// what is added to that block now comes before it.
Block* Builder::outermost_home(const Node& node) const {
    Block* home = path_.back();
    for (size_t depth = path_.size() - 1; depth > 0; --depth) {
        const Block* block = path_[depth];
        if (std::ranges::any_of(node.operands, [&](const Node* value) { return value && value->block == block; })) {
            break;
        }
        if (block->owner->op == Op::loop) {
            home = path_[depth - 1];
        }
    }
    return home;
}

Node* Builder::add(Node&& node, Type result_type, size_t result_count) {
    for (Node*& operand : node.operands) {
        operand = visible(operand);
    }
    const bool shareable = is_shareable(node);
    const size_t hash = hash_of(node);
    if (Node* equal = shareable ? find_equal(node, hash, result_type, result_count) : nullptr) {
        return equal;
    }
    node.per_draw = is_per_draw(node);
    Block* home = is_movable(node) ? outermost_home(node) : path_.back();
    Node* added = make(std::move(node), home);
    append(home, added);
    for (size_t index = 0; index < result_count; ++index) {
        added->results.push_back(
            make({.op = Op::result, .type = result_type, .per_draw = added->per_draw, .parent = added}, home));
    }
    if (shareable) {
        shared_.emplace(hash, added);
    }
    return added;
}

Node* Builder::open(Op op, Node* condition) {
    if (path_.size() > max_depth) {
        throw Unsupported("calls and control flow nest more than " + std::to_string(max_depth) + " deep");
    }
    condition = visible(condition);
    Node* construct = make({.op = op}, path_.back());
    if (condition != nullptr) {
        construct->operands = {condition};
    }
    construct->body = make_block(construct);
    path_.push_back(construct->body);
    return construct;
}

void Builder::begin_otherwise(Node* branch) {
    branch->body->open = false;
    branch->otherwise = make_block(branch);
    path_.back() = branch->otherwise;
}

void Builder::drop() {
    path_.back()->open = false;
    path_.pop_back();
}

/// Moves all but the last `kept` nodes of `block` to the current position.
void Builder::move_out(Block* block, size_t kept) {
    for (Node* node : std::span(block->nodes).first(block->nodes.size() - kept)) {
        node->block = path_.back();
        for (Node* result : node->results) {
            result->block = path_.back();
        }
        append(path_.back(), node);
    }
    block->nodes.erase(block->nodes.begin(), block->nodes.end() - static_cast<ptrdiff_t>(kept));
}

void Builder::close(Node* construct) {
    drop();
    if (construct->op == Op::branch && is_worth_flattening(construct)) {
        move_out(construct->body);
        move_out(construct->otherwise);
        construct->op = Op::select;
        return;
    }
    if (construct->op == Op::scope && construct->leaves.empty()) {
        move_out(construct->body, 0);
        return;
    }
    // With one way out, at the end of a block, that block may as well follow the construct.
    Block* last = construct->leaves.size() == 1 ? construct->leaves[0]->block : nullptr;
    const bool runs_on = last != nullptr && last->owner == construct && construct->op != Op::loop;
    if (!runs_on || construct->op == Op::branch) {
        append(path_.back(), construct);
    }
    if (runs_on) {
        move_out(last);
    }
}

Node* Builder::leave(Node* construct) {
    Node* node = make({.op = Op::leave, .parent = construct}, path_.back());
    append(path_.back(), node);
    construct->leaves.push_back(node);
    return node;
}

Node* Builder::merge(Node* construct, std::span<Node* const> values) {
    const auto is_defined = [](const Node* value) { return value->op != Op::undefined; };
    const auto first = std::ranges::find_if(values, is_defined);
    if (first == values.end()) {
        return values[0];
    }
    if (std::ranges::all_of(values, [&](const Node* value) { return value == *first || !is_defined(value); })) {
        return *first;
    }
    if (construct->op == Op::select) {
        return select(construct->operands[0], values[0], values[1]);
    }
    return add_result(construct, (*first)->type, values);
}

Node* Builder::add_result(Node* construct, Type type, std::span<Node* const> values) {
    for (size_t index = 0; index < construct->leaves.size(); ++index) {
        Node* exit = construct->leaves[index];
        exit->operands.push_back(reach(values[values.size() == 1 ? 0 : index], exit->block, exit));
    }
    return construct->results.emplace_back(
        make({.op = Op::result, .type = type, .parent = construct}, construct->block));
}

/// `value` as `user` sees it from block `from`; undefined if control gets there without computing it.
Node* Builder::reach(Node* value, const Block* from, const Node* user) {
    if (value->op == Op::constant || value->op == Op::undefined) {
        return value;
    }
    // A leave may skip the constructs in between, so the outermost one hands the value out.
    Node* construct = nullptr;
    const Block* common = value->block;
    while (!encloses(common, from)) {
        construct = common->owner;
        common = construct->block;
    }
    if (!precedes(value, user, common)) {
        return undefined(value->type);
    }
    if (construct == nullptr) {
        return value;
    }
    Node*& result = handed_out_[{construct->id, value->id}];
    if (result == nullptr) {
        result = add_result(construct, value->type, {&value, 1});
    }
    return result;
}

Node* Builder::add_parameter(Node* loop, Node* first_value) {
    loop->operands.push_back(visible(first_value));
    return loop->parameters.emplace_back(
        make({.op = Op::parameter, .type = first_value->type, .parent = loop}, loop->body));
}

void Builder::repeat(Node* loop, std::span<Node* const> values) {
    Node node{.op = Op::repeat, .parent = loop};
    for (Node* value : values) {
        node.operands.push_back(visible(value));
    }
    append(loop->body, make(std::move(node), loop->body));
}

bool Builder::is_conditional_within(const Node* construct) const {
    for (const Node* owner = path_.back()->owner; owner != construct; owner = owner->block->owner) {
        if (owner->op != Op::scope) {
            return true;
        }
    }
    return false;
}

} // namespace pgfx::ir
