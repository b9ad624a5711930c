// Dispatches, shared memory, barriers and atomics.
#include "support/case.hpp"

#include <numeric>

namespace conformance {
namespace {

const std::string words_at_0 = "layout(binding = 0) buffer Words { uint words[]; };\n";

pgfx::Buffer storage(Test& test, size_t words) {
    return test.device.create_buffer({.size = 4 * words, .usage = PGFX_BUFFER_STORAGE});
}

struct Grid {
    const char* name;
    uint32_t size[3];
    uint32_t groups[3];
};

constexpr Grid grids[] = {
    {"single", {1, 1, 1}, {1, 1, 1}},          {"odd", {3, 5, 2}, {4, 2, 3}},
    {"tiles", {8, 8, 1}, {5, 3, 1}},           {"deep", {1, 2, 64}, {1, 1, 2}},
    {"most_groups", {1, 1, 1}, {1, 65535, 1}},
};

TABLE(compute, each_invocation_runs_once_and_knows_its_place, grids, computes) {
    const uint32_t side[3] = {row.size[0] * row.groups[0], row.size[1] * row.groups[1], row.size[2] * row.groups[2]};
    const uint32_t count = side[0] * side[1] * side[2];
    const pgfx::Buffer buffer = storage(test, 3 * count);
    test.dispatch(text(words_at_0, "layout(local_size_x = ", row.size[0], ", local_size_y = ", row.size[1],
                       ", local_size_z = ", row.size[2], R"() in;
        uint pack(uvec3 id) { return id.x + 100 * id.y + 10000 * id.z; }
        void main() {
            uvec3 side = gl_NumWorkGroups * gl_WorkGroupSize, id = gl_GlobalInvocationID;
            uint first = 3 * (id.x + side.x * (id.y + side.y * id.z));
            words[first] += 1 + gl_LocalInvocationIndex;
            words[first + 1] = pack(gl_LocalInvocationID);
            words[first + 2] = pack(gl_WorkGroupID);
        })"),
                  {{.buffer = buffer}}, row.groups[0], row.groups[1], row.groups[2]);
    test.expect_words(buffer.read<uint32_t>(),
                      make_words(3 * count,
                                 [&](uint32_t index) {
                                     const uint32_t id[3] = {index / 3 % side[0], index / 3 / side[0] % side[1],
                                                             index / 3 / side[0] / side[1]};
                                     const auto local = [&](int axis) { return id[axis] % row.size[axis]; };
                                     const auto group = [&](int axis) { return id[axis] / row.size[axis]; };
                                     const uint32_t fields[] = {1 + local(0) +
                                                                    row.size[0] * (local(1) + row.size[1] * local(2)),
                                                                local(0) + 100 * local(1) + 10000 * local(2),
                                                                group(0) + 100 * group(1) + 10000 * group(2)};
                                     return fields[index % 3];
                                 }),
                      "the index, local id and group of each invocation");
}

const std::string counter =
    words_at_0 + "layout(local_size_x = 2) in; void main() { atomicAdd(words[0], 1); words[1] = gl_NumWorkGroups.y; }";

CASE(compute, an_empty_dispatch_does_nothing, computes) {
    const pgfx::Buffer buffer = storage(test, 2);
    test.dispatch(counter, {{.buffer = buffer}}, 3, 0, 2);
    test.expect_words(buffer.read<uint32_t>(), {0, 0}, "the counts");
}

CASE(compute, indirect_arguments_may_come_from_the_dispatch_before, computes | PGFX_FEATURE_INDIRECT) {
    const pgfx::Buffer arguments =
        test.device.create_buffer({.size = 32, .usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_INDIRECT});
    const pgfx::Buffer buffer = storage(test, 2);
    const pgfx::ComputePipeline writer =
        test.compute_pipeline(words_at_0 + "void main() { words[1] = 3; words[2] = 5; words[3] = 2; }");
    const pgfx::ComputePipeline& counting = test.shared_compute_pipeline(counter);
    test.compute([&](pgfx::ComputePass& pass) {
        pass.set_pipeline(writer);
        pass.set_bind_group(0, test.device.create_bind_group(writer.layout(), {{.buffer = arguments}}));
        pass.dispatch(1);
        pass.set_pipeline(counting);
        pass.set_bind_group(0, test.device.create_bind_group(counting.layout(), {{.buffer = buffer}}));
        pass.dispatch_indirect(arguments, 4);
        pass.dispatch_indirect(arguments, 8); // 5, 2, 0.
    });
    test.expect_words(buffer.read<uint32_t>(), {60, 5}, "the invocations, and the groups along y");
}

CASE(compute, each_dispatch_sees_the_last_with_its_own_constants_and_offsets, computes) {
    const pgfx::BindGroupLayout layout =
        test.device.create_bind_group_layout({{.kind = PGFX_BINDING_STORAGE_BUFFER, .dynamic = true}});
    const pgfx::ComputePipeline pipeline = test.compute_pipeline(words_at_0 + R"(
        layout(local_size_x = 16) in;
        layout(push_constant) uniform Constants { uint step; };
        void main() { uint i = (gl_GlobalInvocationID.x + step) % 64; words[i] = words[i] * 3 + step + words.length(); })",
                                                                 {.layouts = {layout}});
    Words expected = Random().words(128);
    const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_STORAGE, expected);
    const pgfx::BindGroup group = test.device.create_bind_group(layout, {{.buffer = buffer, .size = 256}});
    test.compute([&](pgfx::ComputePass& pass) {
        pass.set_pipeline(pipeline);
        for (uint32_t step = 0; step < 30; ++step) {
            const uint32_t half = step % 3 % 2;
            pass.set_bind_group(0, group, {256 * half});
            pass.set_push_constants(step);
            pass.dispatch(4);
            for (uint32_t& word : std::span(expected).subspan(64 * half, 64)) {
                word = word * 3 + step + 64;
            }
        }
    });
    test.expect_words(buffer.read<uint32_t>(), expected, "the buffer");
}

CASE(compute, barriers_in_a_loop_order_shared_memory, computes) {
    const pgfx_limits limits = test.device.limits();
    // The size, which also gives the array's, is a specialisation constant.
    for (const uint32_t size : {37U, std::min(limits.workgroup_invocations, limits.workgroup_size_x)}) {
        const pgfx_constant constant{0, {size}};
        const pgfx::ComputePipeline pipeline =
            test.compute_pipeline(words_at_0 + R"(
            layout(local_size_x_id = 0) in;
            shared uint sums[gl_WorkGroupSize.x];
            void add_from(uint i, uint distance) {
                uint earlier = i >= distance ? sums[i - distance] : 0;
                barrier();
                sums[i] += earlier;
            }
            void main() {
                uint i = gl_LocalInvocationID.x, own = words[gl_GlobalInvocationID.x];
                sums[i] = own;
                for (uint distance = 1; distance < gl_WorkGroupSize.x; distance *= 2) { barrier(); add_from(i, distance); }
                words[gl_GlobalInvocationID.x] = sums[i] - own;
            })",
                                  {.compute = {.constants = &constant, .constant_count = 1}});
        Words expected = Random().words(5 * size);
        const pgfx::Buffer buffer = test.buffer(PGFX_BUFFER_STORAGE, expected);
        test.compute([&](pgfx::ComputePass& pass) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, test.device.create_bind_group(pipeline.layout(), {{.buffer = buffer}}));
            pass.dispatch(5);
        });
        for (uint32_t index = 0, sum = 0; index < expected.size(); ++index) {
            sum = index % size == 0 ? 0 : sum;
            sum += std::exchange(expected[index], sum);
        }
        test.expect_words(buffer.read<uint32_t>(), expected, text("the prefix sums in groups of ", size));
    }
}

CASE(compute, shared_memory_may_reach_the_limit, computes) {
    const uint32_t count = test.device.limits().workgroup_bytes / 4;
    const pgfx::Buffer buffer = storage(test, 3 * count);
    test.dispatch(text(words_at_0, "const uint count = ", count, R"(;
        layout(local_size_x = 64) in;
        shared uint all_of_it[count];
        void main() {
            uint first = gl_WorkGroupID.x * count;
            for (uint i = gl_LocalInvocationID.x; i < count; i += 64) all_of_it[i] = first + i;
            barrier();
            for (uint i = gl_LocalInvocationID.x; i < count; i += 64) words[first + i] = all_of_it[count - 1 - i];
        })"),
                  {{.buffer = buffer}}, 3);
    test.expect_words(
        buffer.read<uint32_t>(),
        make_words(3 * count, [&](uint32_t index) { return index / count * count + count - 1 - index % count; }),
        "each group's memory, reversed");
}

CASE(compute, a_null_initialiser_zeroes_shared_and_private_memory, computes) {
    constexpr uint32_t groups = 40;
    const pgfx::Buffer buffer = storage(test, groups * 24);
    test.dispatch("#extension GL_EXT_null_initializer : require\n" + words_at_0 + R"(
        layout(local_size_x = 6, local_size_y = 4) in;
        struct Part { mat2 turn; bool flags[2][3]; };
        shared uint tally = {};
        shared Part parts[2] = {};
        shared uint unused[8] = {};
        shared uvec2 common_words[240] = {};
        uint own_words[300] = {};
        uint idle[10000] = {}, also_idle[10000] = {}; // They would not fit, if they took room.
        void main() {
            uint i = gl_LocalInvocationIndex, sum = 7 + tally + uint(parts[i % 2].turn[0][1]) + uint(parts[1].flags[1][i % 3]);
            for (uint j = 0; j < 240; ++j) sum += common_words[j].x + common_words[j].y + own_words[i + j];
            barrier();
            // What the next workgroup must not see.
            atomicAdd(tally, 1);
            if (i < 2) parts[i].turn[0][1] = 5;
            if (i < 3) parts[1].flags[1][i] = true;
            for (uint j = i; j < 240; j += 24) common_words[j] = uvec2(1);
            for (uint j = i; j < 300; ++j) own_words[j] = j;
            barrier();
            words[gl_WorkGroupID.x * 24 + i] = sum + tally + common_words[239 - i].y + own_words[2 * i] - 2 * i;
        })",
                  {{.buffer = buffer}}, groups);
    test.expect_words(buffer.read<uint32_t>(), Words(groups * 24, 7 + 24 + 1), "each invocation's sum");
}

CASE(compute, a_barrier_orders_a_coherent_buffer, computes) {
    const pgfx::Buffer buffer = storage(test, 200);
    test.dispatch("layout(local_size_x = 100) in; coherent " + words_at_0 + R"(
        void main() {
            uint i = gl_LocalInvocationID.x;
            words[i] = i + 1;
            memoryBarrierBuffer();
            barrier();
            words[100 + i] = words[99 - i];
        })",
                  {{.buffer = buffer}});
    test.expect_words(buffer.read<uint32_t>(),
                      make_words(200, [](uint32_t index) { return index < 100 ? index + 1 : 200 - index; }),
                      "the buffer");
}

struct AtomicPlace {
    const char* name;
    const char* glsl; // Defines UNSIGNED(operation, cell, ...) and SIGNED, over the cells of bindings 1 and 2.
    pgfx_features features;
    uint32_t groups;
};

constexpr AtomicPlace atomic_places[] = {
    {"buffer", R"(
        layout(binding = 1) buffer Unsigned { uint cells[]; };
        layout(binding = 2) buffer Signed { int signed_cells[]; };
        #define UNSIGNED(operation, cell, value) atomic##operation(cells[cell], value)
        #define SIGNED(operation, cell, value) atomic##operation(signed_cells[cell], value)
        #define SWAP(cell, from, to) atomicCompSwap(cells[cell], from, to)
        void begin() {}
        void end() {})",
     no_features, 40},
    {"shared", R"(
        layout(binding = 1) buffer Unsigned { uint kept[8]; };
        layout(binding = 2) buffer Signed { int signed_kept[8]; };
        shared uint cells[8];
        shared int signed_cells[8];
        #define UNSIGNED(operation, cell, value) atomic##operation(cells[cell], value)
        #define SIGNED(operation, cell, value) atomic##operation(signed_cells[cell], value)
        #define SWAP(cell, from, to) atomicCompSwap(cells[cell], from, to)
        void begin() { if (gl_LocalInvocationIndex == 0) { cells = kept; signed_cells = signed_kept; } barrier(); }
        void end() { barrier(); if (gl_LocalInvocationIndex == 0) { kept = cells; signed_kept = signed_cells; } })",
     no_features, 1},
    {"texture", R"(
        layout(binding = 1, r32ui) uniform uimage2D cells;
        layout(binding = 2, r32i) uniform iimage2D signed_cells;
        #define UNSIGNED(operation, cell, value) imageAtomic##operation(cells, ivec2(cell % 4, cell / 4), value)
        #define SIGNED(operation, cell, value) imageAtomic##operation(signed_cells, ivec2(cell, 0), value)
        #define SWAP(cell, from, to) imageAtomicCompSwap(cells, ivec2(cell % 4, cell / 4), from, to)
        void begin() {}
        void end() {})",
     PGFX_FEATURE_STORAGE_TEXTURES, 40},
    {"texel_buffer", R"(
        layout(binding = 1, r32ui) uniform uimageBuffer cells;
        layout(binding = 2, r32i) uniform iimageBuffer signed_cells;
        #define UNSIGNED(operation, cell, value) imageAtomic##operation(cells, cell, value)
        #define SIGNED(operation, cell, value) imageAtomic##operation(signed_cells, cell, value)
        #define SWAP(cell, from, to) imageAtomicCompSwap(cells, cell, from, to)
        void begin() {}
        void end() {})",
     PGFX_FEATURE_STORAGE_TEXTURES, 40},
};

// Eight words in the kind of resource that a place needs.
class Cells {
public:
    Cells(Test& test, const AtomicPlace& place, pgfx_format format, const Words& words) {
        test.require(place.features);
        if (place.features != no_features) {
            test.require(format, PGFX_CAN_ATOMIC);
        }
        if (std::string_view(place.name) == "texture") {
            texture_ = test.device.create_texture(
                {.width = 4, .height = 2, .format = format, .usage = PGFX_TEXTURE_STORAGE}, words);
        } else {
            buffer_ =
                test.buffer(place.features != no_features ? PGFX_BUFFER_STORAGE_TEXEL : PGFX_BUFFER_STORAGE, words);
            element_ = place.features != no_features ? format : PGFX_FORMAT_NONE;
        }
    }

    [[nodiscard]] pgfx_bind_entry at(uint32_t binding) const {
        return {.binding = binding, .buffer = buffer_, .format = element_, .texture = texture_};
    }
    [[nodiscard]] Words read() const { return texture_ ? texture_.read<uint32_t>() : buffer_.read<uint32_t>(); }

private:
    pgfx::Buffer buffer_;
    pgfx::Texture texture_;
    pgfx_format element_ = PGFX_FORMAT_NONE;
};

TABLE(compute, atomics, atomic_places, computes) {
    const uint32_t count = 100 * row.groups;
    const Cells cells(test, row, PGFX_FORMAT_R32_UINT, {0, UINT32_MAX, 0, UINT32_MAX, 0, 0, count, 0});
    const Cells signed_cells(test, row, PGFX_FORMAT_R32_SINT, Words(8));
    const pgfx::Buffer seen = storage(test, 3 * count);
    test.dispatch(text(words_at_0, row.glsl, R"(
        layout(local_size_x = 100) in;
        void main() {
            begin();
            uint i = gl_GlobalInvocationID.x, count = 100 * gl_NumWorkGroups.x, mixed = (i + 1) * 2654435761u;
            words[i] = UNSIGNED(Add, 0, 1u);
            UNSIGNED(Min, 1, mixed); UNSIGNED(Max, 2, mixed); SIGNED(Min, 0, int(mixed)); SIGNED(Max, 1, int(mixed));
            if (i % 2 == 0) { UNSIGNED(And, 3, ~(1u << i % 32)); } else { UNSIGNED(Or, 4, 1u << i % 32); }
            UNSIGNED(Xor, 5, mixed);
            words[count + i] = UNSIGNED(Exchange, 6, i);
            words[2 * count + i] = SWAP(7, 0u, i + 1);
            end();
        })"),
                  {{.buffer = seen}, cells.at(1), signed_cells.at(2)}, row.groups);
    const Words mixed = make_words(count, [](uint32_t index) { return (index + 1) * 2654435761U; });
    const auto [least, most] = std::minmax_element(mixed.begin(), mixed.end());
    const auto [lowest, highest] =
        std::minmax_element(mixed.begin(), mixed.end(), [](int32_t left, int32_t right) { return left < right; });
    const Words last = cells.read();
    test.expect_words(
        last,
        {count, *least, *most, 0xAAAAAAAA, 0xAAAAAAAA,
         std::accumulate(mixed.begin(), mixed.end(), 0U, [](uint32_t all, uint32_t one) { return all ^ one; }), last[6],
         last[7]},
        "the sum, minimum, maximum, and, or and exclusive or");
    test.expect_words(signed_cells.read(), {*lowest, *highest, 0, 0, 0, 0, 0, 0}, "the signed minimum and maximum");
    const Words returned = seen.read<uint32_t>();
    const auto sorted = [&](uint32_t part, const Words& more) {
        Words words(returned.begin() + part * count, returned.begin() + (part + 1) * count);
        words.insert(words.end(), more.begin(), more.end());
        std::sort(words.begin(), words.end());
        return words;
    };
    const auto identity = [](uint32_t index) { return index; };
    test.expect_words(sorted(0, {}), make_words(count, identity), "what the additions returned, sorted");
    test.expect_words(sorted(1, {last[6]}), make_words(count + 1, identity),
                      "what the exchanges returned and left, sorted");
    test.expect_words(
        make_words(count, [&](uint32_t index) { return returned[2 * count + index]; }),
        make_words(count, [&](uint32_t index) { return index + 1 == last[7] ? 0 : std::max(last[7], 1U); }),
        "what the swaps returned: zero to the winner, and the winner to the rest");
}

} // namespace
} // namespace conformance
