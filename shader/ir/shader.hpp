// A shader as one scalar SSA function with structured control flow. docs/shader-ir.md describes it.
#pragma once

#include "summary.hpp"

#include <deque>
#include <string>
#include <variant>

namespace pgfx::ir {

enum class Space : uint8_t {
    uniform_buffer,
    storage_buffer,
    push_constants,
    shared,  ///< Of the workgroup.
    scratch, ///< Of the invocation.
    table,   ///< Shader::tables.
};

enum class Atomic : uint8_t { add, smin, smax, umin, umax, bit_and, bit_or, bit_xor, exchange, compare_exchange };

/// The place of a load, store or atomic. Its byte address is the offset operand plus Node::immediate, modulo 2^32, and
/// a multiple of 4. It counts from the start of the binding, or from `base`. An access that is not wholly inside its
/// buffer or variable reads zeros and writes nothing.
struct Access {
    Space space = Space::uniform_buffer;
    Binding binding;        ///< Of a buffer.
    uint32_t base = 0;      ///< Otherwise: where the variable lies in its space,
    uint32_t size = 0;      ///< and its bytes. Of a buffer: the bytes that its type needs, a run-time array aside.
    bool read_only = false; ///< Nothing writes it while the shader runs.
    bool coherent = false;  ///< Other workgroups may write it meanwhile.
    Atomic atomic = Atomic::add;

    bool operator==(const Access&) const = default;
};

inline constexpr uint32_t max_load_words = 16;
inline constexpr uint32_t max_store_words = 4;

/// The positions of a memory operation's operands. The first two are null where they would be zero.
struct MemoryOperand {
    static constexpr size_t offset = 0;
    static constexpr size_t element = 1; ///< In an array of bindings; always in range.
    static constexpr size_t data = 2;    ///< The words to store; or an atomic's value, then its comparator.
};

enum class Dimension : uint8_t { d1, d2, d3, cube, buffer };
enum class LodMode : uint8_t { none, implicit, bias, level, gradients };

struct ImageAccess {
    Binding image;
    Binding sampler; ///< Of an operation that has one. Equal to `image` if the two are combined.
    Dimension dimension = Dimension::d2;
    bool arrayed = false;
    bool multisampled = false;
    Type texel_type = Type::real;
    bool texel_signed = false;
    uint32_t format = 0; ///< The SPIR-V image format that a storage image declares, or 0.
    LodMode lod = LodMode::none;
    uint8_t gather_component = 0;
    Atomic atomic = Atomic::add;

    bool operator==(const ImageAccess&) const = default;
};

/// The positions of an image operation's operands; an absent one is null. Projection has been applied. A comparison's
/// value is the first result.
struct ImageOperand {
    static constexpr size_t image_element = 0; ///< In an array of bindings; always in range.
    static constexpr size_t sampler_element = 1;
    static constexpr size_t coordinates = 2; ///< Three.
    static constexpr size_t layer = 5;       ///< For a storage cube, 6 * layer + face, with two coordinates.
    static constexpr size_t reference = 6;
    static constexpr size_t lod = 7; ///< The bias or the level.
    static constexpr size_t sample = 8;
    static constexpr size_t ddx = 9;     ///< Three.
    static constexpr size_t ddy = 12;    ///< Three.
    static constexpr size_t offset = 15; ///< Three.
    static constexpr size_t data = 18;   ///< Four: the texel to write; or an atomic's value, then its comparator.
    static constexpr size_t count = 22;
};

struct Node;

/// Nodes in the order that they run. The last is a leave, a repeat, or a construct that never reaches its end; only the
/// function's own block just stops. A node may use values of its own block and of the blocks around it.
struct Block {
    std::vector<Node*> nodes;
    Node* owner = nullptr; ///< The construct; null for the function's own block.
    bool open = false;     ///< The builder may still add to it.
};

/// An instruction, and the value that it gives.
struct Node {
    Op op = Op::undefined;
    Type type = Type::none;         ///< Type::none if it has `results` instead, or gives nothing.
    bool exact = false;             ///< Must be rounded as written.
    bool per_draw = false;          ///< Computed from constants and uniform memory alone.
    uint32_t id = 0;                ///< Below Shader::nodes.size(); for side tables.
    uint32_t position = UINT32_MAX; ///< Rises along its block, which `id` need not.
    uint32_t immediate = 0;
    std::variant<std::monostate, Port, Access, ImageAccess> detail;
    std::vector<Node*> operands;
    std::vector<Node*> results; ///< Of a load or an image operation, an unused one is null.
    Node* parent = nullptr;     ///< Of a result or parameter, its source; of a leave or repeat, its construct.
    Block* block = nullptr;     ///< Where it is defined.

    Block* body = nullptr; ///< This and the rest: of a construct.
    Block* otherwise = nullptr;
    std::vector<Node*> parameters;
    std::vector<Node*> leaves; ///< Every leave that goes to its end.

    const Port& port() const { return std::get<Port>(detail); }
    const Access& access() const { return std::get<Access>(detail); }
    const ImageAccess& image() const { return std::get<ImageAccess>(detail); }
};

/// Outside tessellation control, each output is stored once, at the end of the function's own block.
struct Shader {
    Shader() = default;
    Shader(Shader&&) = default;
    Shader& operator=(Shader&&) = default;

    const Block& body() const { return blocks.front(); }
    Block& body() { return blocks.front(); }

    Summary summary;
    std::vector<uint32_t> tables; ///< Constant arrays that are indexed at run time.
    std::deque<Node> nodes;       ///< Storage, dead ones included: walk body() instead.
    std::deque<Block> blocks;
};

/// What stands for an absent stage.
inline Shader empty_shader(Stage stage) {
    Shader shader;
    shader.summary.stage = stage;
    shader.blocks.emplace_back();
    return shader;
}

/// Calls `visit` on each node of `block` and of the constructs in it, in program order.
template <typename Visit>
void for_each_node(const Block& block, Visit&& visit) {
    for (Node* node : block.nodes) {
        visit(*node);
        for (const Block* inner : {node->body, node->otherwise}) {
            if (inner != nullptr) {
                for_each_node(*inner, visit);
            }
        }
    }
}

/// A listing, for people and tests.
std::string to_text(const Shader& shader);

} // namespace pgfx::ir
