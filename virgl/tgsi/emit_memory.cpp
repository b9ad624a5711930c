// Loads, stores and atomics. The host checks no index, so each is clamped to its variable or tested against its buffer.
#include "emitter.hpp"

namespace pgfx::virgl::tgsi {
namespace {

using ir::MemoryOperand;
using ir::Op;
using ir::Space;

uint32_t word_count(const ir::Node& node) {
    return static_cast<uint32_t>(node.op == Op::store  ? node.operands.size() - MemoryOperand::data
                                 : node.op == Op::load ? node.results.size()
                                                       : 1);
}

std::string write_mask(uint32_t words) {
    return std::string(".xyzw", words + 1);
}

std::string range(uint32_t first, size_t count) {
    return '[' + std::to_string(first) + ".." + std::to_string(first + count - 1) + ']';
}

// How many of an integer's low bits are known to be zero.
int known_zero_bits(const ir::Node& node, int depth = 6) {
    const auto of = [&](size_t operand) { return depth > 0 ? known_zero_bits(*node.operands[operand], depth - 1) : 0; };
    switch (node.op) {
    case Op::constant:
        return std::countr_zero(node.immediate);
    case Op::imul:
        return of(0) + of(1);
    case Op::shift_left:
        return of(0) + (node.operands[1]->op == Op::constant ? static_cast<int>(node.operands[1]->immediate % 32) : 0);
    case Op::iadd:
    case Op::isub:
    case Op::umin:
        return std::min(of(0), of(1));
    default:
        return 0;
    }
}

} // namespace

const char* atomic_opcode(ir::Atomic atomic) {
    constexpr std::array names = {"ATOMUADD", "ATOMIMIN", "ATOMIMAX", "ATOMUMIN", "ATOMUMAX",
                                  "ATOMAND",  "ATOMOR",   "ATOMXOR",  "ATOMXCHG", "ATOMCAS"};
    return names.at(static_cast<size_t>(atomic));
}

void Emitter::declare_memory() {
    if (!stage_.constants.empty()) {
        stage_.constants.resize((stage_.constants.size() + 3) / 4 * 4);
        code_.declare("DCL CONST" + range(0, stage_.constants.size() / 4));
    }
    for (size_t index = 0; index < uniform_vectors_.size(); ++index) {
        code_.declare("DCL " + indexed("CONST", index + 1) + range(0, uniform_vectors_[index]));
    }
    for (size_t index = 0; index < stage_.storage_buffers.size(); ++index) {
        code_.declare("DCL " + indexed("BUFFER", stage_.first_storage_buffer + index));
    }
    if (summary_.shared_bytes != 0) {
        code_.declare("DCL MEMORY[0], SHARED");
    }
    if (const size_t words = summary_.scratch_bytes / 4 + shader_.tables.size(); words != 0) {
        code_.declare("DCL TEMP" + range(0, words) + ", ARRAY(1)");
    }
}

// The invocations take the words in turn.
void Emitter::zero_shared_memory() {
    const auto [x, y, z] = summary_.workgroup_size;
    const Scalar index = load_built_in({.built_in = ir::BuiltIn::local_invocation_index});
    const Scalar address = code_.compute("UMUL", {index, code_.integer(4)});
    code_.emit("BGNLOOP");
    if_then(code_.compute("USGE", {address, code_.integer(summary_.shared_bytes)}), [&] { code_.emit("BRK"); });
    code_.emit("STORE", {"MEMORY[0].x", address.source(), code_.integer(0).source()});
    code_.move(address, code_.compute("UADD", {address, code_.integer(4 * x * y * z)}));
    code_.emit("ENDLOOP");
    code_.emit("BARRIER");
    code_.release_scratch();
}

void Emitter::zero_scratch_memory() {
    const Scalar word = code_.compute("MOV", {code_.integer(0)});
    code_.emit("BGNLOOP");
    if_then(code_.compute("USGE", {word, code_.integer(summary_.scratch_bytes / 4)}), [&] { code_.emit("BRK"); });
    code_.emit("UARL", {"ADDR[0].x", word.source()});
    code_.move({"TEMP[ADDR[0].x+0](1)"}, code_.integer(0));
    code_.move(word, code_.compute("UADD", {word, code_.integer(1)}));
    code_.emit("ENDLOOP");
    code_.release_scratch();
}

void Emitter::emit_memory(const ir::Node& node) {
    const ir::Access& access = node.access();
    switch (access.space) {
    case Space::push_constants:
        return load_push_constants(node);
    case Space::scratch:
        return access_array(node, 0);
    case Space::table:
        return access_array(node, summary_.scratch_bytes / 4);
    case Space::shared: {
        const Scalar offset =
            code_.compute("UMIN", {byte_offset(node), code_.integer(access.size - 4 * word_count(node))});
        return access_bytes(node, "MEMORY[0]", code_.compute("UADD", {offset, code_.integer(access.base)}));
    }
    default:
        break;
    }
    const ir::Node* element =
        node.operands.size() > MemoryOperand::element ? node.operands[MemoryOperand::element] : nullptr;
    for_each_element(access.binding, element, [&](Element chosen) {
        if (access.space == Space::storage_buffer) {
            return access_buffer(node, chosen);
        }
        const uint32_t slot = find_or_add(stage_.uniform_buffers, chosen);
        uniform_vectors_.resize(stage_.uniform_buffers.size(), 1);
        uniform_vectors_[slot] = std::max(uniform_vectors_[slot], (access.size + 15) / 16);
        load_uniform(node, indexed("CONST", slot + 1), 0);
    });
}

Scalar Emitter::byte_offset(const ir::Node& node) {
    const ir::Node* offset = node.operands[MemoryOperand::offset];
    const Scalar displacement = code_.integer(node.immediate);
    return offset == nullptr ? displacement : code_.compute("UADD", {value(offset), displacement});
}

void Emitter::take_results(const ir::Node& node, const Scalar& vector, uint32_t first) {
    for (uint32_t index = first; index < std::min<size_t>(node.results.size(), first + 4); ++index) {
        if (node.results[index] != nullptr) {
            code_.move(registers_[node.results[index]->id], vector.at(index - first));
        }
    }
}

// Constants are indexed by the vector, so where a word's place in its vector isn't known, it is picked out by tests.
void Emitter::load_uniform(const ir::Node& node, const std::string& file, uint32_t first_vector) {
    const ir::Access& access = node.access();
    const ir::Node* offset = node.operands[MemoryOperand::offset];
    const uint32_t last_vector = (std::max(access.base + access.size, 1U) - 1) / 16;
    for (uint32_t word = 0; word < node.results.size(); ++word) {
        if (node.results[word] == nullptr) {
            continue;
        }
        const uint32_t displacement = access.base + node.immediate + 4 * word;
        Scalar loaded{indexed(file, first_vector + std::min(displacement / 16, last_vector)), displacement / 4 % 4};
        if (offset != nullptr) {
            const Scalar address = code_.compute("UADD", {value(offset), code_.integer(displacement)});
            const Scalar vector =
                code_.compute("UMIN", {code_.compute("USHR", {address, code_.integer(4)}), code_.integer(last_vector)});
            code_.emit("UARL", {"ADDR[0].x", vector.source()});
            loaded.name = file + "[ADDR[0].x+" + std::to_string(first_vector) + ']';
            if (known_zero_bits(*offset) < 4) {
                const Scalar odd = code_.compute("AND", {address, code_.integer(4)});
                const Scalar high = code_.compute("AND", {address, code_.integer(8)});
                loaded = code_.compute("UCMP", {high, code_.compute("UCMP", {odd, loaded.at(3), loaded.at(2)}),
                                                code_.compute("UCMP", {odd, loaded.at(1), loaded.at(0)})});
            }
        }
        code_.move(registers_[node.results[word]->id], loaded);
    }
}

// Only the words that are read are sent, unless an index needs them all in a row.
void Emitter::load_push_constants(const ir::Node& node) {
    constexpr uint32_t words = 32;
    if (node.operands[MemoryOperand::offset] == nullptr) {
        for (uint32_t word = 0; word < node.results.size(); ++word) {
            const uint32_t index = (node.access().base + node.immediate) / 4 + word;
            if (node.results[word] != nullptr) {
                code_.move(registers_[node.results[word]->id],
                           index < words ? constant(Constant::Kind::push_constant, index) : code_.integer(0));
            }
        }
        return;
    }
    if (!first_push_vector_) {
        first_push_vector_ = static_cast<uint32_t>(stage_.constants.size() + 3) / 4;
        stage_.constants.resize(size_t{4} * *first_push_vector_);
        for (uint32_t word = 0; word < words; ++word) {
            stage_.constants.push_back({Constant::Kind::push_constant, word});
        }
    }
    load_uniform(node, "CONST", *first_push_vector_);
}

void Emitter::access_array(const ir::Node& node, uint32_t first_temporary) {
    const ir::Access& access = node.access();
    const uint32_t words = word_count(node);
    const Scalar index = code_.compute("USHR", {byte_offset(node), code_.integer(2)});
    code_.emit("UARL", {"ADDR[0].x", code_.compute("UMIN", {index, code_.integer(access.size / 4 - words)}).source()});
    for (uint32_t word = 0; word < words; ++word) {
        const Scalar element{"TEMP[ADDR[0].x+" + std::to_string(first_temporary + access.base / 4 + word) + "](1)"};
        if (node.op == Op::store) {
            code_.move(element, value(node.operands[MemoryOperand::data + word]));
        } else if (node.results[word] != nullptr) {
            code_.move(registers_[node.results[word]->id], element);
        }
    }
}

void Emitter::access_buffer(const ir::Node& node, Element element) {
    const uint32_t slot = find_or_add(stage_.storage_buffers, element);
    const Scalar size = constant(Constant::Kind::storage_bytes, slot);
    if (node.op == Op::buffer_size) {
        code_.move(registers_[node.id], size);
        return;
    }
    const Scalar address = byte_offset(node);
    const Scalar end = code_.compute(
        "IMAX", {code_.compute("UADD", {size, code_.integer(1 - 4 * word_count(node))}), code_.integer(0)});
    for (const ir::Node* result : node.results) {
        if (result != nullptr) {
            code_.move(registers_[result->id], code_.integer(0));
        }
    }
    if_then(code_.compute("USLT", {address, end}),
            [&] { access_bytes(node, indexed("BUFFER", stage_.first_storage_buffer + slot), address); });
}

void Emitter::access_bytes(const ir::Node& node, const std::string& resource, const Scalar& address) {
    const ir::Access& access = node.access();
    const Scalar old = code_.scratch();
    const auto emit = [&](const char* opcode, std::vector<std::string> operands, uint32_t first_result = 0) {
        if (access.coherent) {
            operands.emplace_back("COHERENT");
        }
        code_.emit(opcode, operands);
        take_results(node, old, first_result);
    };
    if (node.op == Op::load) {
        for (uint32_t first = 0; first < word_count(node); first += 4) {
            const Scalar part = code_.compute("UADD", {address, code_.integer(4 * first)});
            emit("LOAD", {old.name + write_mask(std::min(word_count(node) - first, 4U)), resource, part.source()},
                 first);
        }
        return;
    }
    unless_demoted([&] {
        const std::string first = value(node.operands[MemoryOperand::data]).source();
        if (node.op == Op::store) {
            emit("STORE", {resource + write_mask(word_count(node)), address.source(),
                           pack(node, MemoryOperand::data, word_count(node)).name});
        } else if (access.atomic == ir::Atomic::compare_exchange) {
            emit("ATOMCAS", {old.destination(), resource, address.source(),
                             value(node.operands[MemoryOperand::data + 1]).source(), first});
        } else if (access.atomic == ir::Atomic::smin || access.atomic == ir::Atomic::smax) {
            emit_signed_extreme(node, resource, address);
        } else {
            emit(atomic_opcode(access.atomic), {old.destination(), resource, address.source(), first});
        }
    });
}

// One signed minimum or maximum would make the host treat every one on the same memory as signed.
void Emitter::emit_signed_extreme(const ir::Node& node, const std::string& resource, const Scalar& address) {
    const Scalar expected = code_.scratch();
    const Scalar found = code_.scratch();
    code_.emit("LOAD", {expected.destination(), resource, address.source()});
    code_.emit("BGNLOOP");
    const Scalar wanted = code_.compute(node.access().atomic == ir::Atomic::smin ? "IMIN" : "IMAX",
                                        {expected, value(node.operands[MemoryOperand::data])});
    code_.emit("ATOMCAS", {found.destination(), resource, address.source(), expected.source(), wanted.source()});
    if_then(code_.compute("USEQ", {found, expected}), [&] { code_.emit("BRK"); });
    code_.move(expected, found);
    code_.emit("ENDLOOP");
    take_results(node, expected);
}

} // namespace pgfx::virgl::tgsi
