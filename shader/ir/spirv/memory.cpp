// Pointers, loads, stores, atomics and barriers.
#include "shader/ir/spirv/translator.hpp"

namespace pgfx::ir::spirv {
namespace {

/// A variable that is indexed at run time stays in values while choosing among them takes this few selects.
constexpr uint64_t max_selected_places = 8;
constexpr uint64_t max_selects = 32;
constexpr uint64_t max_scratch_bytes = 65536;
constexpr uint64_t max_shared_bytes = 1U << 20;

using Home = Variable::Home;

constexpr std::pair<spv::Op, Atomic> atomics[] = {
    {spv::OpAtomicIAdd, Atomic::add},
    {spv::OpAtomicISub, Atomic::add},
    {spv::OpAtomicIIncrement, Atomic::add},
    {spv::OpAtomicIDecrement, Atomic::add},
    {spv::OpAtomicSMin, Atomic::smin},
    {spv::OpAtomicSMax, Atomic::smax},
    {spv::OpAtomicUMin, Atomic::umin},
    {spv::OpAtomicUMax, Atomic::umax},
    {spv::OpAtomicAnd, Atomic::bit_and},
    {spv::OpAtomicOr, Atomic::bit_or},
    {spv::OpAtomicXor, Atomic::bit_xor},
    {spv::OpAtomicExchange, Atomic::exchange},
    {spv::OpAtomicStore, Atomic::exchange},
    {spv::OpAtomicLoad, Atomic::bit_or},
    {spv::OpAtomicCompareExchange, Atomic::compare_exchange},
};

bool is_block(const Variable& variable) {
    return variable.home == Home::memory && variable.access.space <= Space::push_constants;
}

bool is_whole_array(const Pointer& pointer) {
    return pointer.variable->arrayed && pointer.element == nullptr;
}

bool is_cheap_to_select(const Pointer& pointer, uint32_t words) {
    uint64_t count = 1;
    for (const DynamicIndex& index : pointer.indices) {
        count = std::min(count * index.count, max_selects + 1);
    }
    return count == 1 || !pointer.variable->pins.empty() ||
           (count <= max_selected_places && count * words <= max_selects);
}

/// How many of the words from `first` on one operation can move.
template <typename Word>
size_t run_length(const std::vector<Word>& words, size_t first, size_t limit) {
    size_t count = 1;
    while (count < limit && first + count < words.size() && words[first + count].type == words[first].type &&
           words[first + count].offset == words[first].offset + 4 * count) {
        ++count;
    }
    return count;
}

} // namespace

/// One step of an access chain.
Pointer Translator::step(Pointer pointer, Node* index) {
    const Id outer_id = pointer.type;
    const TypeInfo& outer = type(outer_id);
    const Variable& variable = *pointer.variable;
    if (is_whole_array(pointer)) {
        if (outer.count == 0) {
            module_.refuse(module_.definition(outer_id), "an array of bindings needs a length");
        }
        pointer.element = builder_.apply(Op::umin, index, builder_.integer(outer.count - 1));
        pointer.type = outer.element;
        return pointer;
    }
    if (outer.opcode == spv::OpTypeStruct) {
        const uint32_t member = index->immediate;
        pointer.type = outer.members[member];
        if (!is_block(variable)) {
            pointer.offset += 4 * word_of(outer_id, {&member, 1});
            return pointer;
        }
        pointer.offset += module_.decoration(outer_id, spv::DecorationOffset, member).value_or(0);
        const uint32_t stride = module_.decoration(outer_id, spv::DecorationMatrixStride, member).value_or(0);
        const bool by_rows = stride != 0 && module_.has(outer_id, spv::DecorationRowMajor, member);
        pointer.column_stride = by_rows ? 4 : stride;
        pointer.row_stride = by_rows ? stride : 0;
        return pointer;
    }
    uint32_t declared = outer.opcode == spv::OpTypeVector ? pointer.row_stride : pointer.column_stride;
    if (outer.scalar == Type::none) {
        declared = is_block(variable) ? module_.decoration(outer_id, spv::DecorationArrayStride).value_or(0) : 0;
    }
    const uint32_t stride = declared != 0 ? declared : 4 * type(outer.element).words;
    pointer.type = outer.element;
    if (!is_constant(index)) {
        pointer.indices.push_back({index, stride, outer.count});
    } else if (variable.home == Home::memory || index->immediate < outer.count) {
        pointer.offset += index->immediate * stride;
    }
    return pointer;
}

/// Appends the byte offset and type of each scalar of the pointee.
void Translator::lay_out(const Pointer& pointer, std::vector<Word>& words) {
    const TypeInfo& pointee = type(pointer.type);
    const size_t parts = pointee.opcode == spv::OpTypeStruct ? pointee.members.size() : pointee.count;
    if (parts == 0 && pointee.scalar != Type::none) {
        words.push_back({pointer.offset, pointee.scalar});
    }
    for (uint32_t part = 0; part < parts && pointee.words != 0; ++part) {
        lay_out(step(pointer, builder_.integer(part)), words);
    }
}

/// One past the pointee's last byte.
uint32_t Translator::extent(const Pointer& pointer) {
    const TypeInfo& pointee = type(pointer.type);
    if (pointee.count != 0) {
        return extent(step(pointer, builder_.integer(pointee.count - 1)));
    }
    uint32_t end = pointer.offset + (pointee.scalar == Type::none ? 0 : 4);
    for (uint32_t member = 0; member < pointee.members.size(); ++member) {
        end = std::max(end, extent(step(pointer, builder_.integer(member))));
    }
    return end;
}

/// Each word at which the pointee may begin, with the condition on which it does.
std::vector<Translator::Place> Translator::places(const Pointer& pointer) {
    std::vector<Place> found{{builder_.boolean(true), pointer.offset / 4}};
    for (const DynamicIndex& index : pointer.indices) {
        std::vector<Place> longer;
        for (const Place& place : found) {
            for (uint32_t value = 0; value < index.count; ++value) {
                Node* matches = builder_.apply(Op::ieq, index.value, builder_.integer(value));
                longer.push_back(
                    {builder_.apply(Op::bit_and, matches, place.condition), place.word + value * index.stride / 4});
            }
        }
        found = std::move(longer);
    }
    return found;
}

const Access& Translator::access_of(Variable& variable) {
    Access& access = variable.access;
    if (!variable.placed && (access.space == Space::shared || access.space == Space::scratch)) {
        const bool shared = access.space == Space::shared;
        uint32_t& total = shared ? shader_.summary.shared_bytes : shader_.summary.scratch_bytes;
        const uint64_t limit = shared ? max_shared_bytes : max_scratch_bytes;
        if (uint64_t{total} + access.size > limit) {
            module_.refuse(module_.definition(variable.id),
                           "such arrays may take " + std::to_string(limit) + " bytes in all");
        }
        access.base = total;
        total += access.size;
        variable.placed = true;
    }
    return access;
}

Node Translator::address(Op op, const Pointer& pointer, const Access& access, uint32_t offset) {
    Node* sum = builder_.integer(offset);
    for (const DynamicIndex& index : pointer.indices) {
        sum = builder_.apply(Op::iadd, sum, builder_.apply(Op::imul, index.value, builder_.integer(index.stride)));
    }
    Node node{
        .op = op, .detail = access, .operands = {sum, is_constant(pointer.element, 0) ? nullptr : pointer.element}};
    if (is_constant(sum)) {
        node.immediate = sum->immediate;
        node.operands[MemoryOperand::offset] = nullptr;
    } else if (sum->op == Op::iadd && is_constant(sum->operands[1])) {
        node.immediate = sum->operands[1]->immediate;
        node.operands[MemoryOperand::offset] = sum->operands[0];
    }
    return node;
}

Scalars Translator::load(const Pointer& pointer) {
    Scalars values = zeros(pointer.type);
    if (is_whole_array(pointer)) {
        auto next = values.begin();
        for (uint32_t element = 0; element < type(pointer.type).count; ++element) {
            next = std::ranges::copy(load(step(pointer, builder_.integer(element))), next).out;
        }
        return values;
    }
    if (pointer.variable->home == Home::ports) {
        return load_selected(pointer, [&](uint32_t word) { return read_pin(pointer, word); });
    }
    return pointer.variable->home == Home::slots ? load_slots(pointer)
                                                 : load_memory(pointer, access_of(*pointer.variable));
}

Scalars Translator::load_selected(const Pointer& pointer, const std::function<Node*(uint32_t)>& read) {
    Scalars values(type(pointer.type).words);
    for (const Place& place : places(pointer)) {
        for (uint32_t word = 0; word < values.size(); ++word) {
            Node* value = read(place.word + word);
            values[word] = values[word] == nullptr ? value : builder_.select(place.condition, value, values[word]);
        }
    }
    return values;
}

Scalars Translator::load_slots(const Pointer& pointer) {
    const Variable& variable = *pointer.variable;
    const auto slots = std::span(slots_).subspan(variable.first_slot, type(variable.type).words);
    if (is_cheap_to_select(pointer, type(pointer.type).words)) {
        return load_selected(pointer, [&](uint32_t word) { return slots[word]; });
    }
    if (!std::ranges::all_of(slots, [](const Node* value) { return is_constant(value); })) {
        in_scratch_.insert(variable.id);
        return Scalars(slots.begin() + pointer.offset / 4,
                       slots.begin() + pointer.offset / 4 + type(pointer.type).words);
    }
    std::vector<uint32_t> table(slots.size());
    std::ranges::transform(slots, table.begin(), &Node::immediate);
    const auto [entry, is_new] = table_bases_.try_emplace(table, 4 * shader_.tables.size());
    if (is_new) {
        shader_.tables.insert(shader_.tables.end(), table.begin(), table.end());
    }
    return load_memory(
        pointer,
        {.space = Space::table, .base = entry->second, .size = 4 * type(variable.type).words, .read_only = true});
}

Scalars Translator::load_memory(const Pointer& pointer, const Access& access) {
    std::vector<Word> words;
    lay_out(pointer, words);
    Scalars values;
    while (values.size() < words.size()) {
        const Word& first = words[values.size()];
        const bool is_boolean = first.type == Type::boolean;
        const Node* node =
            builder_.add(address(Op::load, pointer, access, first.offset), is_boolean ? Type::integer : first.type,
                         run_length(words, values.size(), max_load_words));
        for (Node* result : node->results) {
            values.push_back(is_boolean ? builder_.apply(Op::ine, result, builder_.integer(0)) : result);
        }
    }
    return values;
}

void Translator::store(const Pointer& pointer, const Scalars& values) {
    Variable& variable = *pointer.variable;
    if (is_whole_array(pointer)) {
        const ptrdiff_t words = type(type(pointer.type).element).words;
        for (uint32_t element = 0; element < type(pointer.type).count; ++element) {
            const auto first = values.begin() + element * words;
            store(step(pointer, builder_.integer(element)), Scalars(first, first + words));
        }
    } else if (variable.home == Home::memory) {
        store_memory(pointer, values);
    } else if (!is_cheap_to_select(pointer, values.size())) {
        in_scratch_.insert(variable.id);
    } else if (variable.home == Home::ports) {
        for (const Place& place : places(pointer)) {
            const auto write = [&] {
                for (uint32_t word = 0; word < values.size(); ++word) {
                    write_pin(pointer, place.word + word, values[word]);
                }
            };
            choose(place.condition, 0, write, {});
        }
    } else {
        for (const Place& place : places(pointer)) {
            for (uint32_t word = 0; word < values.size(); ++word) {
                Node*& slot = slots_[variable.first_slot + place.word + word];
                slot = is_constant(place.condition, 1) ? values[word]
                                                       : builder_.select(place.condition, values[word], slot);
                if (variable.is_output) {
                    variable.pins[place.word + word].written = true;
                }
            }
        }
    }
}

void Translator::store_memory(const Pointer& pointer, const Scalars& values) {
    std::vector<Word> words;
    lay_out(pointer, words);
    for (size_t first = 0; first < words.size(); first += run_length(words, first, max_store_words)) {
        Node node = address(Op::store, pointer, access_of(*pointer.variable), words[first].offset);
        for (Node* value : std::span(values).subspan(first, run_length(words, first, max_store_words))) {
            const bool is_boolean = value->type == Type::boolean;
            node.operands.push_back(is_boolean ? builder_.select(value, builder_.integer(1), builder_.integer(0))
                                               : value);
        }
        builder_.add(std::move(node));
    }
}

bool Translator::translate_memory(const Instruction& instruction) {
    switch (instruction.opcode) {
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: {
        Pointer pointer = item(instruction[0]).pointer;
        if (pointer.variable == nullptr) {
            module_.refuse(instruction, "its base is not a variable");
        }
        for (const Id index : instruction.operands.subspan(1)) {
            pointer = step(std::move(pointer), scalar(index));
        }
        items_[instruction.result].pointer = std::move(pointer);
        return true;
    }
    case spv::OpLoad: {
        const Pointer& pointer = item(instruction[0]).pointer;
        if (pointer.variable != nullptr && pointer.variable->home == Home::handle) {
            items_[instruction.result] = {.pointer = pointer, .sampler = pointer};
            return !is_whole_array(pointer);
        }
        if (pointer.variable == nullptr ||
            (type(pointer.type).words == 0 && type(pointer.type).opcode != spv::OpTypeStruct)) {
            return false;
        }
        define(instruction, load(pointer));
        return true;
    }
    case spv::OpStore:
    case spv::OpCopyMemory: {
        const Pointer& pointer = item(instruction[0]).pointer;
        const Item& source = item(instruction[1]);
        const bool copies = instruction.opcode == spv::OpCopyMemory;
        if (pointer.variable == nullptr || copies != (source.pointer.variable != nullptr)) {
            return false;
        }
        store(pointer, copies ? load(source.pointer) : source.scalars);
        return true;
    }
    case spv::OpArrayLength: {
        const Pointer array = step(item(instruction[0]).pointer, builder_.integer(instruction[1]));
        Node size = address(Op::buffer_size, array, array.variable->access, 0);
        size.type = Type::integer;
        Node* start = builder_.integer(array.offset);
        Node* bytes = builder_.apply(Op::isub, builder_.apply(Op::umax, builder_.add(std::move(size)), start), start);
        const uint32_t stride = step(array, builder_.integer(1)).offset - array.offset;
        define(instruction, {builder_.apply(Op::udiv, bytes, builder_.integer(stride))});
        return true;
    }
    default:
        return false;
    }
}

bool Translator::translate_atomic(const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    if (opcode == spv::OpControlBarrier || opcode == spv::OpMemoryBarrier) {
        const size_t first = opcode == spv::OpControlBarrier ? 1 : 0;
        const uint32_t global = spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
        const uint32_t scope = scalar(instruction[first])->immediate;
        if ((scope <= spv::ScopeDevice || scope == spv::ScopeQueueFamily) &&
            (scalar(instruction[first + 1])->immediate & global) != 0) {
            builder_.add({.op = Op::memory_barrier});
        }
        if (opcode == spv::OpControlBarrier && scalar(instruction[0])->immediate == spv::ScopeWorkgroup) {
            builder_.add({.op = Op::barrier});
        }
        return true;
    }
    const auto* entry = std::ranges::find(atomics, opcode, &std::pair<spv::Op, Atomic>::first);
    if (entry == std::end(atomics)) {
        return false;
    }
    const bool compares = opcode == spv::OpAtomicCompareExchange;
    Node* value = builder_.integer(opcode == spv::OpAtomicLoad ? 0 : 1);
    if (instruction.operands.size() > 3) {
        value = scalar(instruction[compares ? 4 : 3]);
    }
    if (opcode == spv::OpAtomicISub || opcode == spv::OpAtomicIDecrement) {
        value = builder_.apply(Op::isub, builder_.integer(0), value);
    }
    value = value->type == Type::real ? builder_.apply(Op::bitcast, value) : value;
    Node* comparator = compares ? scalar(instruction[5]) : nullptr;
    const Item& target = item(instruction[0]);
    const Variable* variable = target.pointer.variable;
    Node* old = nullptr;
    if (variable != nullptr && variable->home == Home::handle) {
        old = image_atomic(target, entry->second, value, comparator);
    } else if (variable != nullptr && variable->home == Home::memory) {
        Access access = access_of(*target.pointer.variable);
        access.atomic = entry->second;
        access.read_only = false;
        access.coherent = true;
        const bool only_reads = opcode == spv::OpAtomicLoad;
        Node node = address(only_reads ? Op::load : Op::atomic, target.pointer, access, target.pointer.offset);
        if (!only_reads) {
            node.operands.insert(node.operands.end(), {value, comparator});
        }
        old = builder_.add(std::move(node), Type::integer, 1)->results[0];
    } else {
        return false;
    }
    if (instruction.result != 0) {
        define(instruction, {type(instruction.type).scalar == Type::real ? builder_.apply(Op::bitcast, old) : old});
    }
    return true;
}

} // namespace pgfx::ir::spirv
