// Writing, reading, copying and filling buffers.
#include "support/case.hpp"

namespace conformance {
namespace {

constexpr Named<pgfx_memory> writable_memories[] = {
    {"static", PGFX_MEMORY_STATIC}, {"dynamic", PGFX_MEMORY_DYNAMIC}, {"stream", PGFX_MEMORY_STREAM}};

// A frame's writes reach the backend as commands, and others as calls.
constexpr Named<bool> moments[] = {{"between_frames", false}, {"in_a_frame", true}};

void overwrite(Blob& bytes, size_t offset, pgfx::Bytes data) {
    std::memmove(&bytes.at(offset), data.data(), data.size());
}

TABLE(buffer, keeps_its_initial_data, writable_memories, no_features) {
    for (const size_t size : {1, 3, 4, 255, 4097}) {
        const Blob data = Random(size).bytes(size);
        const pgfx::Buffer buffer = test.device.create_buffer({.size = size, .memory = row.value, .data = data.data()});
        test.expect_bytes(buffer.read(), data, text("a buffer of ", size, " bytes"));
    }
}

TABLE(buffer, new_contents_are_zero, writable_memories, no_features) {
    for (const size_t size : {1, 7, 1000, 70001}) {
        // The first is likely to leave its bytes in the memory that the second gets.
        (void)test.device.create_buffer({.memory = row.value}, Blob(size, std::byte{0xAB})).read();
        test.device.begin_frame().end();
        test.device.wait_idle();
        const pgfx::Buffer buffer = test.device.create_buffer({.size = size, .memory = row.value});
        Blob expected(size);
        expected[size / 2] = std::byte{9};
        buffer.write(pgfx::bytes_of(expected[size / 2]), size / 2);
        test.expect_bytes(buffer.read(), expected, text("a buffer of ", size, " bytes, with one written"));
    }
}

TABLE(buffer, overlapping_writes_land_in_order, moments, no_features) {
    for (const auto& [name, memory] : writable_memories) {
        Random random;
        Blob expected(1001);
        const pgfx::Buffer buffer = test.device.create_buffer({.size = expected.size(), .memory = memory});
        pgfx::Frame frame = row.value ? test.device.begin_frame() : pgfx::Frame();
        for (int count = 0; count < 60; ++count) {
            Blob data = random.bytes(1 + random.below(90));
            const size_t offset = random.below(expected.size() - data.size() + 1);
            buffer.write(data, offset);
            overwrite(expected, offset, data);
            std::fill(data.begin(), data.end(), std::byte{0xEE}); // The caller's data is free on return.
        }
        if (frame) {
            frame.end();
        }
        test.expect_bytes(buffer.read(), expected, text("the ", name, " buffer"));
    }
}

TABLE(buffer, a_write_may_be_large, moments, no_features) {
    Words data(10'000'019); // Larger than a staging area is likely to be, and no multiple of one.
    for (size_t index = 0; index < data.size(); index += 1021) {
        data[index] = static_cast<uint32_t>(index) + 1;
    }
    const pgfx::Buffer buffer = test.device.create_buffer({.size = data.size() * 4});
    pgfx::Frame frame = row.value ? test.device.begin_frame() : pgfx::Frame();
    buffer.write(data);
    if (frame) {
        frame.end();
    }
    test.expect_bytes(buffer.read<uint32_t>(), data, "the buffer");
}

CASE(buffer, reads_any_range, no_features) {
    const Blob data = Random().bytes(301);
    const pgfx::Buffer buffer = test.buffer(0, data);
    for (const auto& [offset, size] : {std::pair{0, 1}, {1, 2}, {3, 298}, {300, 1}, {128, 64}}) {
        Blob expected(size + 2, std::byte{0x55});
        Blob actual = expected;
        buffer.read_into({&actual[1], static_cast<size_t>(size)}, offset);
        overwrite(expected, 1, std::span(data).subspan(offset, size));
        test.expect_bytes(actual, expected, text(size, " bytes from ", offset, ", between two that are left alone"));
    }
}

CASE(buffer, copies_any_range_in_order, no_features) {
    Random random;
    Blob expected[2] = {random.bytes(515), random.bytes(515)};
    const pgfx::Buffer buffers[2] = {test.buffer(0, expected[0]), test.buffer(0, expected[1])};
    test.frame([&](pgfx::Frame& frame) {
        for (int count = 0; count < 40; ++count) {
            const size_t from = count % 2;
            const uint64_t size = 1 + random.below(100);
            const uint64_t source = random.below(516 - size);
            const uint64_t destination = random.below(516 - size);
            frame.copy_buffer({buffers[from], source, buffers[1 - from], destination, size});
            overwrite(expected[1 - from], destination, {&expected[from][source], size});
        }
    });
    test.expect_bytes(buffers[0].read(), expected[0], "the first buffer");
    test.expect_bytes(buffers[1].read(), expected[1], "the second buffer");
}

CASE(buffer, copies_within_itself, no_features) {
    Blob expected = Random().bytes(100);
    const pgfx::Buffer buffer = test.buffer(0, expected);
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_buffer({buffer, 1, buffer, 34, 33});
        frame.copy_buffer({buffer, 60, buffer, 0, 40});
    });
    overwrite(expected, 34, {&expected[1], 33});
    overwrite(expected, 0, {&expected[60], 40});
    test.expect_bytes(buffer.read(), expected, "the buffer");
}

CASE(buffer, a_copy_of_a_new_one_is_zero, no_features) {
    const pgfx::Buffer destination = test.buffer(0, Random().bytes(77));
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_buffer({.source = test.device.create_buffer({.size = 77}), .destination = destination});
    });
    test.expect_bytes(destination.read(), Blob(77), "the copy");
}

CASE(buffer, fills_ranges_with_a_word, no_features) {
    const pgfx::Buffer buffer = test.buffer(0, Words(100, 7));
    test.frame([&](pgfx::Frame& frame) {
        frame.fill_buffer(buffer, 4, 40, 0x01020304);
        frame.fill_buffer(buffer, 360, 0, 0xFFFFFFFF);
        frame.fill_buffer(buffer, 20, 4, 0);
    });
    Words expected(100, 7);
    std::fill(&expected[1], &expected[11], 0x01020304);
    std::fill(expected.begin() + 90, expected.end(), 0xFFFFFFFF);
    expected[5] = 0;
    test.expect_words(buffer.read<uint32_t>(), expected, "the buffer");
}

CASE(buffer, a_readback_is_ready_when_its_frame_is, no_features) {
    const Words data = Random().words(300);
    const pgfx::Buffer readback = test.device.create_buffer({.size = 1208, .memory = PGFX_MEMORY_READBACK});
    pgfx::Frame frame = test.device.begin_frame();
    frame.copy_buffer({.source = test.buffer(0, data), .destination = readback});
    frame.fill_buffer(readback, 1200, 4, 5);
    const uint64_t number = frame.end();
    const pgfx::Frame next = test.device.begin_frame();
    while (!test.device.wait_frame(number, 1'000'000)) {
    }
    Words expected = data;
    expected.insert(expected.end(), {5, 0});
    test.expect_words(readback.read<uint32_t>(), expected, "the readback, with the next frame open");
}

CASE(buffer, many_live_side_by_side, no_features) {
    Random random;
    std::vector<pgfx::Buffer> buffers(200);
    std::vector<Blob> expected(200);
    for (int count = 0; count < 600; ++count) {
        const size_t index = count < 200 ? count : random.below(200);
        expected[index] = random.bytes(1 + random.below(700));
        buffers[index] = test.device.create_buffer({.memory = writable_memories[count % 3].value}, expected[index]);
        if (count % 50 == 0) {
            test.device.begin_frame().end();
        }
    }
    for (size_t index = 0; index < buffers.size(); ++index) {
        test.expect_bytes(buffers[index].read(), expected[index], text("buffer ", index));
    }
}

} // namespace
} // namespace conformance
