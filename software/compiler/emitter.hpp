// The state of one shader's emission. Private to compiler/; each section is defined in the file that it names.
//
// One invocation runs in each lane. A uniform value is a scalar, and a branch on it is a real one. Where lanes part,
// some wait while the others run under a mask. Code never runs under an empty mask, and pure operations ignore the
// mask.
#pragma once

#include "compiler/lane_analysis.hpp"
#include "compiler/region.hpp"

#include <unordered_map>

namespace pgfx::software {

struct PerDrawValues {
    std::vector<jit::Value> values; ///< By node.
};

/// A mutable local. It is in memory if it must outlast a barrier.
class Cell {
public:
    Cell() = default;
    Cell(jit::Builder& builder, jit::Type type) : variable_(builder, type), type_(type) {}
    Cell(jit::Value memory, jit::Value offset, jit::Type type) : memory_(memory), offset_(offset), type_(type) {}

    bool empty() const { return type_ == jit::none; }
    jit::Type type() const { return type_; }
    jit::Value get() const { return memory_.empty() ? variable_.get() : jit::load(type_, memory_ + offset_); }
    void set(jit::Value value) const {
        memory_.empty() ? variable_.set(value) : jit::store(jit::broadcast(value, type_.lanes), memory_ + offset_);
    }

private:
    jit::Variable variable_;
    jit::Value memory_;
    jit::Value offset_;
    jit::Type type_;
};

/// A pure operation with no detail. Operands are scalars or lanes.
jit::Value emit_arithmetic(const ir::Node& node, const std::array<jit::Value, 3>& operands);

class Emitter {
public:
    Emitter(jit::Builder& builder, const ir::Shader& shader, const ShaderEnvironment& environment, StageIo& io);

    std::shared_ptr<const PerDrawValues> emit_per_draw();
    ShaderOutputs emit_vector();
    size_t emit_group(const ShaderGroup& group);

private:
    /// A mask, kept for later.
    struct HeldMask {
        jit::Value value;
        Cell cell;
    };
    struct Construct {
        jit::Block end = nullptr;
        jit::Block resume = nullptr; ///< Where to go once every running lane has left.
        jit::Block header = nullptr; ///< This and the next two: of a loop.
        Cell running;
        std::vector<Cell> parameters;
        Cell arrived; ///< The lanes that have reached the end; empty if that will be all that entered.
        std::vector<Cell> results;
        std::vector<const ir::Node*> sources; ///< For each result, its only value so far; itself after several.
    };
    using ElementAccess = std::function<Words(const std::array<jit::Value, 2>& elements, const WriteMask& mask)>;

    // shader_emitter.cpp
    void emit_body(jit::Value active);
    void emit_node(const ir::Node& node);
    jit::Value emit_input(const ir::Node& node);
    jit::Value control_point(const ir::Node& node);
    void define(const ir::Node* node, jit::Value value);
    jit::Value base(const ir::Node* node);
    jit::Value value(const ir::Node* node);
    WriteMask write_mask() const;

    // emit_control_flow.cpp
    void find_lost_lanes();
    void emit_block(const ir::Block& block);
    void emit_construct(const ir::Node& node);
    void emit_branch(const ir::Node& node, Construct& construct);
    void emit_side(const ir::Block& side, jit::Value lanes, jit::Block next);
    void emit_loop(const ir::Node& node, Construct& construct);
    void emit_repeat(const ir::Node& node);
    void emit_leave(const ir::Node& node);
    void park(const ir::Node& leave, jit::Value lanes);
    jit::Block resume_point(const ir::Block& block);

    // emit_group.cpp
    void emit_turn(const jit::Variable& is_first_round, const jit::Variable& is_unfinished);
    void emit_barrier();
    Cell make_cell(jit::Type type, bool outlasts_barrier);
    std::pair<jit::Value, jit::Value> reserve(uint32_t bytes_per_vector);
    HeldMask hold(jit::Value lanes, bool outlasts_barrier);
    static jit::Value release(const HeldMask& held) { return held.cell.empty() ? held.value : held.cell.get(); }

    // emit_memory.cpp, emit_image.cpp
    const BindingSlot& slot_of(const ir::Binding& binding) const;
    jit::Value descriptor(const ir::Binding& binding, jit::Value element);
    Region region_of(const ir::Access& access, jit::Value element);
    Address address_of(const ir::Node& node, uint32_t words, Region& region);
    void emit_resource_access(const ir::Node& node);
    Words for_each_element(const std::array<jit::Value, 2>& elements, const std::vector<const ir::Node*>& results,
                           const WriteMask& mask, const ElementAccess& access);
    Words emit_memory(const ir::Node& node, jit::Value element, const WriteMask& mask);
    Words emit_image(const ir::Node& node, std::array<jit::Value, 2> elements, jit::Value mask);

    jit::Builder& builder_;
    const ir::Shader& shader_;
    const ShaderEnvironment& environment_;
    StageIo& io_;
    ir::Uniformity uniformity_;
    LaneAnalysis lanes_;

    std::vector<jit::Value> values_; ///< By node; of one with a pattern, its base.
    bool has_per_draw_ = false;
    std::vector<std::pair<ir::Port, Cell>> outputs_;
    jit::Value all_lanes_;
    jit::Value entry_mask_;
    jit::Value mask_;
    Cell alive_; ///< Fragment shaders: the lanes that are not helpers.
    jit::Value scratch_;
    jit::Value tables_;

    std::unordered_map<const ir::Node*, Construct> constructs_;
    std::vector<bool> loses_lanes_; ///< By construct: some lanes may leave it for good while others reach its end.
    jit::Block finish_ = nullptr;

    const ShaderGroup* group_ = nullptr; ///< Set only if vectors take turns at barriers.
    jit::Value vector_;
    std::vector<bool> waits_; ///< By node: a value that is used after a barrier, or a construct that holds one.
    std::unordered_map<const ir::Node*, Cell> waiting_values_;
    std::vector<jit::Block> resumptions_;
    Cell phase_;
    jit::Block prologue_ = nullptr; ///< Runs at each turn of a vector. It stays open until the body is emitted.
    jit::Block suspend_ = nullptr;
    size_t reserved_bytes_ = 0;
};

/// The bytes of one vector's scratch memory, with room for a load that is out of range to read from its start.
inline uint32_t scratch_extent(const ir::Summary& summary) {
    return (summary.scratch_bytes + 4 * ir::max_load_words) * lane_count;
}

inline jit::Type scalar_type(ir::Type type) {
    return type == ir::Type::real ? jit::f32 : (type == ir::Type::integer ? jit::i32 : jit::boolean);
}

} // namespace pgfx::software
