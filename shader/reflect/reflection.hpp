// The parts of reflection, and the specialised module that they all read. SPIRV-Cross supplies the types, names and
// decorations.
#pragma once

#include "usage.hpp"

#include <spirv_cross/spirv_cross_parsed_ir.hpp>

namespace pgfx::shader {

using Type = spirv_cross::SPIRType;

struct Reflection {
    const Instructions& instructions;
    const spirv_cross::ParsedIR& parsed;
    const Constants& constants;

    const Type& type(uint32_t id) const { return spirv_cross::variant_get<Type>(parsed.ids[id]); }
    spv::StorageClass storage_class(uint32_t variable) const {
        return static_cast<spv::StorageClass>(instructions.definition(variable)[2]);
    }

    // The id of the type that a variable points to.
    uint32_t stored_type(uint32_t variable) const { return type(instructions.definition(variable)[0]).parent_type; }

    // Of the outermost dimension; zero for a run-time array.
    uint32_t length(const Type& array) const { return constants.scalar(array.array.back()); }
};

inline bool is_array(const Type& type) {
    return !type.array.empty();
}

inline pgfx_scalar_type scalar_type_of(const Type& type) {
    switch (type.basetype) {
    case Type::UInt:
        return PGFX_SCALAR_UINT;
    case Type::Int:
        return PGFX_SCALAR_SINT;
    case Type::Boolean:
        return PGFX_SCALAR_BOOL;
    default:
        return PGFX_SCALAR_FLOAT;
    }
}

// The name as a text that lives as long as the entry point.
inline const char* keep_name(EntryPoint& entry, const std::string& name) {
    return entry.names.emplace_back(as_utf8(name)).c_str();
}

// Fills `inputs`, `outputs`, their interfaces and `writes` from the variables in the entry point's interface.
void reflect_varyings(const Reflection& module, std::span<const uint32_t> interface, const Usage& usage,
                      EntryPoint& entry);

// Fills `bindings` and `samplings`, and adds to `requirements`.
void reflect_bindings(const Reflection& module, const Usage& usage, EntryPoint& entry);

// The bytes of a block with explicit offsets, with no elements in its run-time array.
uint32_t block_bytes(const Reflection& module, uint32_t type_id);

// The bytes of the shared variables, but for those that only other entry points use. They are laid out as in a storage
// buffer: the bound that Vulkan sets.
uint32_t workgroup_bytes(const Reflection& module, const Usage& usage);

} // namespace pgfx::shader
