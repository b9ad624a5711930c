// What the context was last told, so that it is not told the same again.
#pragma once

#include "functions.hpp"

#include <polygfx/base.h>

#include <array>
#include <atomic>
#include <cstring>
#include <type_traits>
#include <vector>

namespace pgfx::opengl {

// The values last given to one piece of state. At first they are unknown.
class Memo {
public:
    // Notes the values, and says whether they differ from the last.
    template <class... Values>
    bool changes(Values... values) {
        static_assert(sizeof...(Values) < std::tuple_size_v<Words> && ((sizeof values <= sizeof(uint64_t)) && ...));
        const Words words{1, bits_of(values)...};
        const bool differs = words != words_;
        words_ = words;
        return differs;
    }

private:
    using Words = std::array<uint64_t, 9>;

    // A pointer is a value here, like any other.
    template <class Value>
    static uint64_t bits_of(Value value) {
        uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof(Value)); // NOLINT(bugprone-sizeof-expression,bugprone-multi-level-*)
        return bits;
    }

    Words words_{};
};

// A count that one thread adds to and any may read.
class Tally {
public:
    void add() { value_.store(value() + 1, std::memory_order_relaxed); }
    [[nodiscard]] uint64_t value() const { return value_.load(std::memory_order_relaxed); }

private:
    std::atomic<uint64_t> value_ = 0;
};

struct State {
    template <size_t Count>
    using Memos = std::array<Memo, Count>;

    // These hold the names of objects, which OpenGL unbinds on deletion and then uses again.
    struct Bindings {
        Memo index_buffer, array_buffer, indirect_buffer, dispatch_buffer, pack_buffer, unpack_buffer;
        Memo read_buffer, write_buffer, draw_framebuffer, read_framebuffer, program, edited_texture;
        Memos<PGFX_MAX_VERTEX_ATTRIBUTES> attributes;
    };

    // What one unit of each kind holds.
    struct Unit {
        Memo uniform_buffer, storage_buffer, texture, sampler, image;
    };

    // Calls the function, unless the last call through this memo was the same.
    template <class... Parameters>
    void set(Memo& memo, void (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
        if (memo.changes(function, arguments...)) {
            function(arguments...);
            sent.add();
        } else {
            skipped.add();
        }
    }

    Unit& unit(uint32_t index) {
        if (index >= units.size()) {
            units.resize(index + 1);
        }
        return units[index];
    }

    // Call it after deleting any object.
    void forget_bindings() {
        bound = {};
        units.clear();
    }

    Bindings bound;
    std::vector<Unit> units;
    Memo active_texture, pack_row_length, unpack_row_length, srgb;
    Memo viewport, depth_range, scissor_test, scissor, blend_constant;
    Memo restart, restart_index, patch_size, culling, cull_face, front_face, point_size, alpha_to_coverage;
    Memo depth_test, depth_compare, depth_mask, depth_clamp, biasing, bias, stencil_test, stencil_mask;
    Memos<2> stencil_compare, stencil_ops;
    Memos<8> clip_distances;
    Memos<PGFX_MAX_COLOR_TARGETS> blending, blend_factors, blend_ops, color_masks;
    Memos<PGFX_MAX_VERTEX_ATTRIBUTES> attribute_arrays, attribute_formats, attribute_divisors;
    Tally sent, skipped;
};

} // namespace pgfx::opengl
