// The backend as a guest in someone's process.
#include "canvas.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdlib>

namespace {

std::atomic<uint64_t> allocations{0};
std::atomic<uint32_t> leftover_word{0}; // Unless it is zero, new memory is full of it.

void* allocate(size_t size, size_t alignment) {
    ++allocations;
    void* memory = std::aligned_alloc(alignment, (size + alignment) / alignment * alignment);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    if (const uint32_t word = leftover_word; word != 0) {
        std::fill_n(static_cast<uint32_t*>(memory), size / sizeof word, word);
    }
    return memory;
}

} // namespace

// These replace the allocator of every library in the process.
#pragma GCC visibility push(default)
void* operator new(size_t size) {
    return allocate(size, alignof(std::max_align_t));
}
void* operator new(size_t size, std::align_val_t alignment) {
    return allocate(size, static_cast<size_t>(alignment));
}
// A sanitizer has its own of this one, whose memory must not reach our delete.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, size_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, size_t, std::align_val_t) noexcept {
    std::free(memory);
}
#pragma GCC visibility pop

BOOST_AUTO_TEST_SUITE(process)

BOOST_AUTO_TEST_CASE(a_steady_frame_of_ten_thousand_draws_allocates_nothing) {
    const Canvas canvas({.backend = "software:threads=3"}, 70, 10);
    const uint64_t at_start = allocations;
    const auto pipeline = canvas.pipeline(false, "result = pushed;");
    const auto buffer = canvas.device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, whole_target);
    const std::function<void(pgfx::RenderPass&)> record = [&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, buffer);
        for (uint32_t draw = 1; draw <= 10000; ++draw) {
            pass.set_push_constants(static_cast<float>(draw));
            pass.draw(3);
        }
    };
    uint64_t when_steady = 0;
    for (int frame = 0; frame < 12; ++frame) {
        when_steady = frame == 8 ? allocations.load() : when_steady;
        canvas.run_pass(record);
    }
    const uint64_t at_end = allocations;
    BOOST_TEST(when_steady > at_start);
    BOOST_TEST(at_end == when_steady);
    BOOST_CHECK(canvas.picture.read<float>() == std::vector<float>(700, 10000));
}

BOOST_AUTO_TEST_CASE(the_programs_rounding_mode_changes_no_pixel_and_is_kept) {
    const auto draw = [](int mode) {
        std::fesetround(mode);
        const Canvas canvas({.backend = "software:cache=off"}, 64, 64);
        const auto pixels = canvas.draw(
            canvas.pipeline(true, "float three = 3.0; result = sin(gl_FragCoord.x / three) / gl_FragCoord.y;"),
            whole_target);
        BOOST_TEST(std::fegetround() == mode);
        std::fesetround(FE_TONEAREST);
        return pixels;
    };
    BOOST_CHECK(draw(FE_TOWARDZERO) == draw(FE_TONEAREST));
}

// A query sends fragments through the depth test even with no depth attachment, and 0 minus this word overflows.
BOOST_AUTO_TEST_CASE(what_the_program_left_in_the_heap_hides_no_fragment) {
    leftover_word = 0x80000000;
    const Canvas canvas({.backend = "software:threads=1"}, 8, 8);
    leftover_word = 0;
    const auto pipeline = canvas.pipeline(false);
    const auto buffer = canvas.device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, whole_target);
    const auto queries = canvas.device.create_query_set({.kind = PGFX_QUERY_OCCLUSION, .count = 1});
    canvas.run_pass([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, buffer);
        pass.begin_query(queries, 0);
        pass.draw(3);
        pass.end_query();
    });
    BOOST_CHECK(canvas.picture.read<float>() == std::vector<float>(64, 1));
}

BOOST_AUTO_TEST_SUITE_END()
