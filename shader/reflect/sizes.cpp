#include "reflection.hpp"

#include <algorithm>

namespace pgfx::shader {
namespace {

constexpr uint32_t scalar_bytes = 4; // Every other width needs a capability that is refused.

uint32_t saturate(uint64_t bytes) {
    return std::min<uint64_t>(bytes, UINT32_MAX);
}

struct Layout {
    uint32_t bytes = 0;
    uint32_t alignment = scalar_bytes;

    uint64_t stride() const { return (uint64_t{bytes} + alignment - 1) / alignment * alignment; }
    Layout repeated(uint32_t count) const { return {saturate(stride() * count), alignment}; }
    void append(const Layout& member) {
        bytes = saturate(Layout{bytes, member.alignment}.stride() + member.bytes);
        alignment = std::max(alignment, member.alignment);
    }
};

// Types are declared after their parts, so one pass lays out all of them.
std::unordered_map<uint32_t, Layout> lay_out_types(const Reflection& module) {
    std::unordered_map<uint32_t, Layout> layouts;
    for (const Instruction& type : module.instructions.globals()) {
        Layout layout;
        switch (type.op) {
        case spv::OpTypeBool:
        case spv::OpTypeInt:
        case spv::OpTypeFloat:
            layout = {scalar_bytes, scalar_bytes};
            break;
        case spv::OpTypeVector:
            layout = {type[2] * scalar_bytes, (type[2] == 2 ? 2 : 4) * scalar_bytes};
            break;
        case spv::OpTypeMatrix:
            layout = layouts[type[1]].repeated(type[2]);
            break;
        case spv::OpTypeArray:
            layout = layouts[type[1]].repeated(module.constants.scalar(type[2]));
            break;
        case spv::OpTypeStruct:
            for (const uint32_t member : type.from(1)) {
                layout.append(layouts[member]);
            }
            layout = layout.repeated(1);
            break;
        default:
            continue;
        }
        layouts[type[0]] = layout;
    }
    return layouts;
}

uint64_t member_bytes(const Reflection& module, const Type& block, uint32_t member) {
    const uint32_t type_id = block.member_types[member];
    const Type& type = module.type(type_id);
    if (is_array(type)) {
        return uint64_t{module.length(type)} * module.parsed.get_decoration(type_id, spv::DecorationArrayStride);
    }
    if (type.basetype == Type::Struct) {
        return block_bytes(module, type_id);
    }
    if (type.columns > 1) {
        const bool row_major = module.parsed.has_member_decoration(block.self, member, spv::DecorationRowMajor);
        const spirv_cross::Meta* decorations = module.parsed.find_meta(block.self);
        const bool has_stride = decorations != nullptr && member < decorations->members.size();
        const uint64_t stride = has_stride ? decorations->members[member].matrix_stride : 0;
        return stride * (row_major ? type.vecsize : type.columns);
    }
    return uint64_t{type.vecsize} * scalar_bytes;
}

// The validation layer counts, and a driver may allot, a shared variable that nothing uses, so every entry point pays
// for it.
std::set<uint32_t> shared_variables(const Reflection& module, const Usage& usage) {
    std::set<uint32_t> used;
    std::set<uint32_t> unused;
    for (const Instruction& variable : module.instructions.globals()) {
        if (variable.op == spv::OpVariable && variable[2] == spv::StorageClassWorkgroup) {
            (usage.variables.contains(variable[1]) ? used : unused).insert(variable[1]);
        }
    }
    for (const Instruction& other : module.instructions.globals()) {
        if (other.op == spv::OpEntryPoint && !unused.empty()) {
            const Usage others = find_usage(module.instructions, module.constants, other[1]);
            std::erase_if(unused, [&](uint32_t variable) { return others.variables.contains(variable); });
        }
    }
    used.merge(unused);
    return used;
}

} // namespace

uint32_t block_bytes(const Reflection& module, uint32_t type_id) {
    const Type& block = module.type(type_id);
    if (block.member_types.empty()) {
        return 0;
    }
    // Members may be declared in any order, but don't overlap.
    uint32_t last_member = 0;
    uint32_t last_offset = 0;
    for (uint32_t member = 0; member < block.member_types.size(); ++member) {
        const uint32_t offset = module.parsed.get_member_decoration(block.self, member, spv::DecorationOffset);
        if (offset >= last_offset) {
            last_member = member;
            last_offset = offset;
        }
    }
    return saturate(last_offset + member_bytes(module, block, last_member));
}

uint32_t workgroup_bytes(const Reflection& module, const Usage& usage) {
    std::unordered_map<uint32_t, Layout> layouts = lay_out_types(module);
    Layout shared;
    for (const uint32_t variable : shared_variables(module, usage)) {
        shared.append(layouts[module.stored_type(variable)]);
    }
    return shared.bytes;
}

} // namespace pgfx::shader
