// Translates one entry point by running it symbolically: calls are followed, variables hold IR values, and a condition
// that is constant picks its side. Each family of instructions is in the file that its section names.
#pragma once

#include "shader/ir/builder.hpp"
#include "shader/ir/lower.hpp"
#include "shader/ir/spirv/module.hpp"

#include <functional>
#include <set>

namespace pgfx::ir::spirv {

/// The scalars of a value: members in order, matrices by column.
using Scalars = std::vector<Node*>;

struct TypeInfo {
    spv::Op opcode = spv::OpNop;
    Type scalar = Type::none; ///< Of a scalar, vector or matrix.
    Id element = 0;           ///< The component, column, element, pointee or image type.
    uint32_t count = 0;       ///< Of components, columns or elements; 0 for a run-time array.
    uint32_t words = 0;       ///< The number of scalars. Saturates.
    std::span<const uint32_t> members;
};

/// One scalar of an input or output variable.
struct Pin {
    Port port;
    std::optional<uint32_t> built_in; ///< SPIR-V's number.
    bool written = false;
};

struct Variable {
    enum class Home : uint8_t { slots, memory, ports, handle };

    Id id = 0;
    Id type = 0;
    Home home = Home::slots;
    bool is_output = false;
    bool arrayed = false; ///< Its first index picks a binding or a control point.
    bool placed = false;  ///< `access.base` is decided.
    uint32_t first_slot = 0;
    Access access;
    std::vector<Pin> pins;
};

struct DynamicIndex {
    Node* value;
    uint32_t stride; ///< In bytes.
    uint32_t count;
};

/// Variables without an explicit layout are packed, 4 bytes a scalar.
struct Pointer {
    Variable* variable = nullptr;
    Id type = 0;
    Node* element = nullptr; ///< Of an arrayed variable.
    uint32_t offset = 0;     ///< In bytes.
    std::vector<DynamicIndex> indices;
    uint32_t column_stride = 0; ///< This and the next: of a matrix in a block; otherwise 0.
    uint32_t row_stride = 0;
};

/// What an id stands for. An image is the pointer that it was loaded from.
struct Item {
    Scalars scalars;
    Pointer pointer;
    Pointer sampler; ///< Of a sampled image; for a texel pointer, `scalars` holds the coordinates.
};

class Translator {
public:
    /// Variables in `in_scratch` live in memory. One that turns out to need that is added, and the result is then void.
    Translator(const Module& module, const Source& source, Shader& shader, std::set<Id>& in_scratch);
    void run();

private:
    /// An open construct, with the slots as they were at each of its leaves.
    struct Frame {
        Node* construct = nullptr;
        Id label = 0; ///< A jump to this block leaves it.
        size_t slot_count = 0;
        bool unrolling = false;
        std::vector<Scalars> arrivals;
    };
    struct Call {
        size_t frame = 0;
        uint32_t result_slot = 0;
    };
    struct Place {
        Node* condition;
        uint32_t word;
    };
    struct Word {
        uint32_t offset;
        Type type;
    };
    using Body = std::function<void()>;

    // translator.cpp
    void translate(const Instruction& instruction);
    const TypeInfo& type(Id id) const { return types_.at(id); }
    const TypeInfo& type_of(Id value) const { return type(module_.definition(value).type); }
    const Item& item(Id id) const;
    const Scalars& scalars(Id id) const { return item(id).scalars; }
    Node* scalar(Id id) const { return scalars(id)[0]; }
    void define(const Instruction& instruction, Scalars values);
    Scalars zeros(Id type_id);

    // declarations.cpp
    const Instruction& find_entry_point() const;
    void declare(const Instruction& instruction);
    void declare_type(const Instruction& instruction);
    void declare_constant(const Instruction& instruction);
    void declare_variable(const Instruction& instruction);
    void declare_resource(Variable& variable, spv::StorageClass storage);
    void apply_execution_mode(const Instruction& instruction);
    uint32_t allocate_slots(const Scalars& values);

    // interface.cpp
    void declare_interface(Variable& variable);
    void decorate(Pin& pin, Id id, uint32_t member) const;
    void add_pins(Variable& variable, Id type_id, Pin& next);
    void check_pin(const Variable& variable, const Pin& pin) const;
    Node* read_pin(const Pointer& pointer, uint32_t word);
    void write_pin(const Pointer& pointer, uint32_t word, Node* value);
    Scalars interpolate(Op op, const Pointer& pointer, const Scalars& arguments);
    void store_outputs();

    // control_flow.cpp
    void open(Op op, Id label, Node* condition = nullptr);
    void close();
    void leave(size_t frame);
    void choose(Node* condition, Id label, const Body& if_true, const Body& if_false);
    void take_edge(Id from, Id to);
    std::optional<size_t> frame_ending_at(Id label) const;
    void walk(Id label);
    Id run_block(Id label);
    Id run_conditional(Id label, const Instruction& branch, Id merge);
    void run_switch(Id label, const Instruction& instruction, Id merge);
    Id fallthrough_of(Id label, const std::vector<Id>& cases) const;
    void end_function(const Instruction& terminator);
    Scalars call(Id function, std::span<const uint32_t> arguments);

    // loops.cpp
    void run_loop(Id header, const Instruction& merge);
    void run_iteration(Id header, Id continue_target);
    bool try_unroll(Id header, const Instruction& merge);
    std::vector<uint32_t> slots_written_in_loop(Id header, Id merge);
    void find_writes(std::span<const Instruction> code, bool in_callee, std::set<Id>& found) const;

    // memory.cpp
    bool translate_memory(const Instruction& instruction);
    bool translate_atomic(const Instruction& instruction);
    Pointer step(Pointer pointer, Node* index);
    void lay_out(const Pointer& pointer, std::vector<Word>& words);
    uint32_t extent(const Pointer& pointer);
    std::vector<Place> places(const Pointer& pointer);
    Scalars load(const Pointer& pointer);
    Scalars load_selected(const Pointer& pointer, const std::function<Node*(uint32_t)>& read);
    Scalars load_slots(const Pointer& pointer);
    Scalars load_memory(const Pointer& pointer, const Access& access);
    void store(const Pointer& pointer, const Scalars& values);
    void store_memory(const Pointer& pointer, const Scalars& values);
    const Access& access_of(Variable& variable);
    Node address(Op op, const Pointer& pointer, const Access& access, uint32_t offset);

    // composite.cpp
    bool translate_composite(const Instruction& instruction);
    uint32_t word_of(Id type_id, std::span<const uint32_t> indices) const;

    // arithmetic.cpp, extended.cpp
    bool translate_arithmetic(const Instruction& instruction);
    void translate_extended(const Instruction& instruction);

    // image.cpp
    bool translate_image(const Instruction& instruction);
    Node begin_image(Op op, const Item& image);
    void set_coordinates(Node& node, Scalars coordinates, bool projective);
    const Scalars* set_image_operands(Node& node, const Instruction& instruction, size_t first);
    void read_image(const Instruction& instruction, Op op, bool compares, bool projective);
    Node* image_atomic(const Item& texel, Atomic atomic, Node* value, Node* comparator);

    const Module& module_;
    const Source& source_;
    Shader& shader_;
    std::set<Id>& in_scratch_;
    Builder builder_;
    const Instruction* entry_point_ = nullptr;
    std::unordered_map<Id, TypeInfo> types_;
    std::unordered_map<Id, Item> items_;
    std::map<Id, Variable> variables_;
    std::map<std::vector<uint32_t>, uint32_t> table_bases_;
    bool has_size_constant_ = false;

    Scalars slots_; ///< The current value of each scalar of each variable and phi, globals first.
    std::unordered_map<Id, uint32_t> phi_slots_;
    std::vector<Frame> frames_;
    std::vector<Call> calls_;
    std::set<Id> rolled_loops_;
    bool reachable_ = true;
    bool abandoning_ = false; ///< An attempt to unroll has failed, and is being unwound.
    size_t steps_ = 0;
};

/// The sum of the products of two vectors' components.
Node* dot(Builder& builder, std::span<Node* const> a, std::span<Node* const> b);

} // namespace pgfx::ir::spirv
