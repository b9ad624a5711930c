// Compute shaders, run without a device: ids, control flow, memory, barriers and atomics.
#include "compute_support.hpp"

#include <boost/test/unit_test.hpp>

#include <bit>
#include <numeric>
#include <random>

namespace pgfx::software::test {
namespace {

using Extent = std::array<uint32_t, 3>;

WordList counting(uint32_t count, uint32_t first = 0) {
    WordList words(count);
    std::iota(words.begin(), words.end(), first);
    return words;
}

/// `id` is the global x; `r` is buffer 0 and `s` buffer 1.
WordList kernel(const Extent& size, const std::string& source) {
    return compile_glsl(ir::Stage::compute, "layout(local_size_x = " + std::to_string(size[0]) +
                                                ", local_size_y = " + std::to_string(size[1]) +
                                                ", local_size_z = " + std::to_string(size[2]) + R"() in;
        layout(binding = 0) buffer Results { uint r[]; };
        layout(binding = 1) readonly buffer Sources { uint s[]; };
        layout(push_constant) uniform Push { uint p[4]; };
        #define id gl_GlobalInvocationID.x
        #define local gl_LocalInvocationIndex
    )" + source);
}

/// 48 invocations, with 100 sources that count from 1000 and push constants 3, 5, 0 and -1.
WordList run(const std::string& source, uint32_t words = 48) {
    return run_compute({.code = kernel({48, 1, 1}, source),
                        .buffers = {WordList(words), counting(100, 1000)},
                        .push_constants = {3, 5, 0, ~0U}});
}

} // namespace

BOOST_AUTO_TEST_SUITE(compute)

BOOST_AUTO_TEST_CASE(every_invocation_runs_once_with_its_own_ids) {
    const Extent groups = {19, 2, 2};
    for (const Extent& size :
         {Extent{1, 1, 1}, {3, 1, 1}, {2, 2, 2}, {8, 8, 1}, {10, 10, 1}, {33, 1, 1}, {5, 3, 7}, {1, 64, 1}}) {
        const uint32_t volume = size[0] * size[1] * size[2];
        const WordList code = kernel(size, R"(void main() {
            uvec3 extent = gl_NumWorkGroups * gl_WorkGroupSize, at = gl_GlobalInvocationID;
            r[(at.z * extent.y + at.y) * extent.x + at.x] += 1 + local / 4 * 4 + local % 4 + (gl_WorkGroupID.x << 16);
        })");
        check_words(run_compute({.code = code, .buffers = {WordList(size_t{volume} * 76), {0}}, .groups = groups}),
                    [&](uint32_t index) {
                        const uint32_t x = index % (size[0] * groups[0]);
                        const uint32_t y = index / (size[0] * groups[0]);
                        const uint32_t z = y / (size[1] * groups[1]);
                        return 1 + (z % size[2] * size[1] + y % size[1]) * size[0] + x % size[0] + (x / size[0] << 16);
                    });
    }
}

BOOST_AUTO_TEST_CASE(lanes_leave_loops_switches_and_functions_at_their_own_times) {
    const WordList words = run(R"(
        uint search(uint n, inout uint steps) {
            for (uint i = 2; i < 9; ++i) {
                for (uint j = 0; j < n; ++j) {
                    if (j % 3 == 1) continue;
                    if (i * j == n) return i;
                    if (j > i + p[0]) break;
                    ++steps;
                }
            }
            return 0;
        }
        void main() {
            uint steps = 0, sum = search(id, steps);
            switch (id % 7) {
            case 1: sum += 10;
            default: sum += 20; if (id > 30) break;
            case 4: sum += 40; break;
            case 5: return;
            }
            r[id] = sum + 100 * steps;
        })");
    check_words(words, [](uint32_t n) {
        uint32_t steps = 0;
        uint32_t found = 0;
        for (uint32_t i = 2; i < 9 && found == 0; ++i) {
            for (uint32_t j = 0; j < n && found == 0; ++j) {
                found = j % 3 != 1 && i * j == n ? i : 0;
                if (j % 3 != 1 && j > i + 3) {
                    break;
                }
                steps += j % 3 != 1 && found == 0 ? 1 : 0;
            }
        }
        const uint32_t added = n % 7 == 4 ? 40 : (n % 7 == 1 ? 30 : 20) + (n > 30 ? 0 : 40);
        return n % 7 == 5 ? 0 : found + added + 100 * steps;
    });
}

BOOST_AUTO_TEST_CASE(each_return_keeps_its_own_value_when_both_sides_of_a_branch_have_one) {
    const WordList words = run(R"(
        uint pick(uint n) {
            if (n % 2 == 0) { if (n % 3 == 0) return 100; } else return 200;
            return 300;
        }
        void main() { r[id] = pick(id); })");
    check_words(words, [](uint32_t n) { return n % 2 == 1 ? 200U : (n % 3 == 0 ? 100U : 300U); });
}

BOOST_AUTO_TEST_CASE(arrays_are_indexed_at_run_time) {
    const WordList words = run(R"(
        const uint squares[12] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121};
        void main() {
            uint small[3] = {1, 2, 3};
            uvec2 large[40];
            for (uint i = 0; i < 8 * p[1]; ++i) large[i] = uvec2(i, id);
            small[id % 3] = 7;
            if (id % 2 == 0) large[p[1]].x = 500;
            large[id % 4 + 20] = uvec2(0);
            r[id] = small[1] + squares[id % 12] + large[5].x + large[id % 10 + 6].y + large[21].x;
        })");
    check_words(words, [](uint32_t n) {
        return (n % 3 == 1 ? 7 : 2) + n % 12 * (n % 12) + (n % 2 == 0 ? 500 : 5) + n + (n % 4 == 1 ? 0 : 21);
    });
}

BOOST_AUTO_TEST_CASE(an_access_out_of_range_reads_zero_and_writes_nothing) {
    const auto source = [](uint32_t index) { return index < 100 ? 1000 + index : 0; };
    check_words(run("void main() { r[id] = s[id + 70] + s[id - p[1]] + s[id * id] + s[p[3]] + s[100]; }"),
                [&](uint32_t n) { return source(n + 70) + source(n - 5) + source(n * n); });
    check_words(
        run("void main() { r[id - p[1]] = id; r[id * id + 20] = 0; r[p[3]] = 1; atomicAdd(r[id + 20], 1); }", 20),
        [](uint32_t n) { return n + 5; });
    check_words(run(R"(
        shared uint first[20], second[20];
        void main() {
            uint own[20], other[20];
            for (uint i = 0; i < 4 * p[1]; ++i) other[i] = 3;
            own[id] = 9;
            first[id] = 5;
            barrier();
            r[id] = first[id] + second[id % 20] + own[id] + other[id % 20];
        })"),
                [](uint32_t n) { return n < 20 ? 17U : 3U; });
}

BOOST_AUTO_TEST_CASE(no_division_traps) {
    const WordList words = run(R"(void main() {
        int lowest = int(0x80000000u + p[2]), zero = int(p[2] * id), minus_one = int(p[3]) + zero;
        uint results[6] = {id / uint(zero), p[0] % p[2], uint(lowest / minus_one), uint(lowest % int(p[3])),
                           uint(lowest / zero), uint(-7 / (2 + zero))};
        r[id] = results[id % 6];
    })");
    check_words(words, [](uint32_t n) { return std::array{~0U, ~0U, 0x80000000U, 0U, ~0U, 0U - 3}[n % 6]; });
}

BOOST_AUTO_TEST_CASE(division_is_exact_for_divisors_of_every_size) {
    constexpr uint32_t count = 1 << 16;
    WordList numbers(size_t{2} * count);
    std::mt19937 random(1);
    for (uint32_t& number : numbers) {
        const uint32_t shift = random() % 32;
        const uint32_t edge = (1U << shift) + random() % 3 - 1;
        number = std::array<uint32_t, 4>{static_cast<uint32_t>(random()) >> shift, edge, 0 - edge, ~0U}[random() % 4];
    }
    const WordList code = kernel({16, 1, 1}, R"(void main() {
        uint a = s[2 * id], b = s[2 * id + 1], common_b = s[2 * gl_WorkGroupID.x + 1];
        uint results[6] = {a / b, a % b, uint(int(a) / int(b)), a / common_b, a % common_b, uint(int(a) / int(common_b))};
        for (uint i = 0; i < 6; ++i) r[6 * id + i] = results[i];
    })");
    const WordList words =
        run_compute({.code = code, .buffers = {WordList(size_t{6} * count), numbers}, .groups = {count / 16, 1, 1}});
    check_words(words, [&](uint32_t word) -> uint32_t {
        const size_t n = word / 6;
        const uint32_t a = numbers[2 * n];
        const uint32_t b = numbers[2 * (word % 6 < 3 ? n : n / 16) + 1];
        if (b == 0) {
            return ~0U;
        }
        return word % 3 == 0 ? a / b
                             : (word % 3 == 1 ? a % b : int64_t{static_cast<int32_t>(a)} / static_cast<int32_t>(b));
    });
}

BOOST_AUTO_TEST_CASE(matrices_are_loaded_from_any_mix_of_places) {
    const WordList words = run(R"(
        layout(binding = 1) readonly buffer Matrices { mat4 matrices[]; };
        uint corners(mat4 m) { return floatBitsToUint(m[0][0]) + floatBitsToUint(m[3][3]); }
        void main() { r[id] = corners(matrices[id]) + corners(matrices[id < 16 ? 2 : id % 7]); })");
    const auto corners = [](uint32_t index) { return index < 6 ? 2015 + 32 * index : 0; };
    check_words(words, [&](uint32_t n) { return corners(n) + corners(n < 16 ? 2 : n % 7); });
}

BOOST_AUTO_TEST_CASE(blocks_are_read_in_every_layout) {
    const WordList words = run(R"(
        struct Item { vec3 a; float b; uvec2 c; };
        layout(binding = 1, std140) readonly buffer Padded { float scalars[3]; layout(row_major) mat2x3 rows; Item items[]; };
        void main() {
            Item item = items[id % 2];
            uvec3 column = floatBitsToUint(rows[id % 2]);
            uint results[6] = {floatBitsToUint(scalars[p[0] - 1]), column.x, column.z, floatBitsToUint(item.b), item.c.y,
                               1000 + items.length()};
            r[id] = results[id / 8] - 1000;
        })");
    check_words(words, [](uint32_t n) {
        const uint32_t odd = n % 2;
        return std::array{8U, 12 + odd, 20 + odd, 27 + 8 * odd, 29 + 8 * odd, 9U}[n / 8];
    });
}

BOOST_AUTO_TEST_CASE(vectors_are_stored_whole_and_leave_their_padding) {
    const std::pair<std::string, uint32_t> vectors[] = {{"uvec2", 2}, {"uvec3", 3}, {"uvec4", 4}};
    for (const auto& vector : vectors) {
        const uint32_t stride = std::bit_ceil(vector.second);
        const WordList words = run("#define T " + vector.first + R"(
            layout(binding = 0) buffer Out { T results[]; };
            layout(binding = 1) readonly buffer In { T sources[]; };
            void main() { if (id < 20) results[id] = sources[id] + sources[id * id % 5]; })",
                                   48 * stride);
        check_words(words, [&](uint32_t word) {
            const uint32_t n = word / stride;
            return n < 20 && word % stride < vector.second ? 2000 + word + n * n % 5 * stride + word % stride : 0;
        });
    }
}

BOOST_AUTO_TEST_CASE(lanes_may_pick_different_bindings) {
    const WordList code = compile_glsl(ir::Stage::compute, R"(
        layout(binding = 0) buffer Results { uint r[]; };
        layout(binding = 1) buffer Sources { uint s[]; } sources[3];
        void main() { r[gl_WorkGroupID.x] = sources[gl_WorkGroupID.x % 3].s[1] + sources[gl_WorkGroupID.x % 3].s.length(); })");
    const WordList words = run_compute({.code = code,
                                        .buffers = {WordList(20), counting(2, 10), counting(3, 20), counting(4, 30)},
                                        .groups = {20, 1, 1},
                                        .last_binding_elements = 3});
    check_words(words, [](uint32_t n) { return 13 + 11 * (n % 3); });
}

BOOST_AUTO_TEST_CASE(a_scan_waits_at_barriers_inside_a_loop) {
    for (const uint32_t size : {4U, 16U, 50U, 256U}) {
        const WordList code = kernel({size, 1, 1}, R"(
            shared uint sums[gl_WorkGroupSize.x];
            void main() {
                uint kept[12];
                kept[local % 12] = id;
                bool is_odd = id % 2 == 1;
                sums[local] = local + 1;
                for (uint step = 1; step < p[0]; step *= 2) {
                    barrier();
                    uint earlier = local >= step ? sums[local - step] : 0;
                    barrier();
                    if (local >= step) sums[local] += earlier;
                }
                r[id] = sums[local] + kept[local % 12] + (is_odd ? 7 : 0);
            })");
        const WordList words = run_compute({.code = code,
                                            .buffers = {WordList(size_t{3} * size), {0}},
                                            .groups = {3, 1, 1},
                                            .push_constants = {size}});
        check_words(words, [&](uint32_t n) { return (n % size + 1) * (n % size + 2) / 2 + n + n % 2 * 7; });
    }
}

BOOST_AUTO_TEST_CASE(a_barrier_may_depend_on_a_value_that_is_the_same_only_in_fact) {
    const WordList words = run(R"(
        shared uint values[48];
        void main() {
            uint value = id;
            for (uint round = 0; round < s[id] - id - 997; ++round) {
                if (s[id] - id == 1000) {
                    values[id] = value;
                    barrier();
                    value = values[(id + 17) % 48];
                }
                barrier();
            }
            r[id] = value;
        })");
    check_words(words, [](uint32_t n) { return (n + 3 * 17) % 48; });
}

BOOST_AUTO_TEST_CASE(tiles_in_shared_memory_multiply_matrices) {
    constexpr uint32_t side = 32;
    for (const uint32_t tile : {8U, 16U}) {
        const WordList code = kernel({tile, tile, 1}, R"(
            const uint tile = gl_WorkGroupSize.x;
            shared uint left[tile][tile], right[tile][tile];
            void main() {
                uvec2 at = gl_LocalInvocationID.xy, cell = gl_GlobalInvocationID.xy;
                uint sum = 0, side = p[0];
                for (uint first = 0; first < side; first += tile) {
                    left[at.y][at.x] = s[cell.y * side + first + at.x];
                    right[at.y][at.x] = s[(first + at.y) * side + cell.x];
                    barrier();
                    for (uint k = 0; k < tile; ++k) sum += left[at.y][k] * right[k][at.x];
                    barrier();
                }
                r[cell.y * side + cell.x] = sum;
            })");
        const WordList words = run_compute({.code = code,
                                            .buffers = {WordList(size_t{side} * side), counting(side * side)},
                                            .groups = {side / tile, side / tile, 1},
                                            .push_constants = {side}});
        check_words(words, [](uint32_t n) {
            uint32_t sum = 0;
            for (uint32_t k = 0; k < side; ++k) {
                sum += (n / side * side + k) * (k * side + n % side);
            }
            return sum;
        });
    }
}

BOOST_AUTO_TEST_CASE(atomics_apply_once_for_each_active_invocation) {
    const WordList words = run(R"(
        shared uint bins[3];
        shared int lowest;
        void main() {
            if (id % 2 == 0) atomicOr(r[1], 1u << atomicAdd(r[0], 1));
            atomicAdd(bins[id % 3], id);
            atomicMin(lowest, 20 - int(id));
            atomicMax(r[2], id * 7 % 50);
            atomicXor(r[3], id + 1);
            if (atomicCompSwap(r[4], 0, 9) == 0) atomicAdd(r[5], 1);
            barrier();
            if (id == 40) { r[6] = bins[1]; r[7] = uint(lowest); }
        })",
                               8);
    check_words(words, [](uint32_t n) { return std::array{24U, 0xFFFFFFU, 49U, 48U, 9U, 1U, 376U, 0U - 27}[n]; });
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
