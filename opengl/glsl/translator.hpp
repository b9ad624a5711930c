// SPIRV-Cross writes a stage's functions. This class takes over where Vulkan and OpenGL differ: the stage's inputs and
// outputs (interface.cpp), uniform buffers and push constants (blocks.cpp), and sampled textures (textures.cpp).
#pragma once

#include "translate.hpp"

#include <spirv_glsl.hpp>

#include <map>
#include <set>

namespace pgfx::opengl::glsl {

using spirv_cross::join;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

// A scalar or vector of an input or output: all that one variable has in one location.
struct Piece {
    std::string expression;
    uint32_t location = 0;
    uint32_t component = 0;
    uint32_t count = 0;
    SPIRType::BaseType type = SPIRType::Float;
    std::string qualifiers;
};

// What the stages of one pipeline share.
struct Pipeline {
    Dialect dialect;
    uint32_t samples = 1;
    pgfx_stages stages = 0;
    std::vector<Piece> varyings; // The fragment shader's inputs.
    Translation result;
};

// Such as "uvec3".
std::string vector_type(SPIRType::BaseType type, uint32_t count);
// Such as ".yz".
std::string swizzle(uint32_t first, uint32_t count);

// Fails by throwing spirv_cross::CompilerError.
class Translator : private spirv_cross::CompilerGLSL {
public:
    Translator(std::vector<uint32_t> words, const Stage& stage, Pipeline& pipeline);

    std::string finish();

private:
    using Operands = std::span<const uint32_t>;

    // A pointer into a uniform buffer or the push constants, which the GLSL declares as arrays of uvec4.
    struct BlockPointer {
        struct Step {
            uint32_t index; // An id.
            uint32_t stride;
        };

        std::string block; // Empty for the push constants.
        uint32_t vectors = 0;
        bool is_array = false; // Of blocks, of which none is chosen yet.
        uint32_t element = 0;  // The id of the index that chose one, unless that is the next.
        uint32_t literal_element = 0;
        uint32_t type = 0;
        uint32_t offset = 0; // In bytes, to which the steps add.
        std::vector<Step> steps;
        uint32_t matrix_stride = 0;
        bool row_major = false;
    };

    // An element of a binding: its index is the value of the id `index`, or without one `literal`.
    struct Element {
        uint32_t variable = 0;
        uint32_t index = 0;
        uint32_t literal = 0;
    };

    // A texture, a sampler or both, or a pointer to one. A lone sampler is held in `texture`.
    struct Opaque {
        Element texture;
        Element sampler;
        uint32_t type = 0;
    };

    // translator.cpp
    void configure();
    void take_variable(SPIRVariable& variable);
    void assign_storage_unit(const SPIRVariable& variable, ResourceKind kind);
    Binding binding_of(uint32_t variable) const;
    size_t add_resource(Resource wanted);
    void emit_instruction(const spirv_cross::Instruction& instruction) override;
    bool emit_demotion(spv::Op op, Operands operands);
    bool emit_extended_arithmetic(const spirv_cross::Instruction& instruction);
    void zero_shared_variables();
    std::string zeroing(const std::string& place, const SPIRType& type, uint32_t depth = 0);

    // interface.cpp
    void take_interface_variable(SPIRVariable& variable);
    void take_built_in(SPIRVariable& variable);
    void name_link(const SPIRVariable& variable);
    void name_link_structs(const SPIRType& type);
    void make_private(SPIRVariable& variable);
    void collect(const SPIRType& type, Piece piece, uint32_t& location, std::vector<Piece>& pieces);
    void connect_inputs();
    void connect_outputs();
    void connect_varying(const Piece& varying);
    void connect_rasteriser();
    [[nodiscard]] bool feeds_rasteriser() const;
    bool emit_interpolation(Operands operands);
    bool emit_level_store(spv::Op op, Operands operands);
    std::string builtin_to_glsl(spv::BuiltIn built_in, spv::StorageClass storage) override;

    // blocks.cpp
    void take_block(SPIRVariable& variable);
    bool emit_block_access(spv::Op op, Operands operands);
    BlockPointer step_into(BlockPointer pointer, uint32_t index, uint32_t literal);
    std::string load(const BlockPointer& pointer);
    std::string load_words(const BlockPointer& pointer, bool is_aligned, uint32_t count);

    // textures.cpp
    bool track_opaque(spv::Op op, Operands operands);
    bool emit_texture_access(spv::Op op, Operands operands);
    size_t resource_for(const Opaque& opaque, bool filters, bool compares);
    std::string subscript(const Opaque& opaque, size_t resource);
    std::string levels_of(const Opaque& opaque, size_t resource);
    void emit_fetch(const Opaque& opaque, Operands operands);

    const pgfx_stages stage_;
    Pipeline& pipeline_;
    std::set<std::string> declarations_; // They go before SPIRV-Cross's text, and the next three after it.
    std::set<std::string> interface_;
    std::string prologue_;
    std::string epilogue_;
    std::vector<Piece> inputs_;
    std::vector<Piece> outputs_;
    std::map<uint32_t, BlockPointer> block_pointers_; // By id, as are the next two.
    std::map<uint32_t, Opaque> opaques_;
    std::map<uint32_t, Element> level_pointers_; // To a tessellation level that is chosen at run time.
};

} // namespace pgfx::opengl::glsl
