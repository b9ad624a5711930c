// The bytes of records and files, against docs/capture-format.md, and what a reader makes of wrong ones.
#include "replay/player.hpp"
#include "support.hpp"

#include <polygfx/polygfx.hpp>
#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/wire/writer.hpp>

#include <zstd.h>

#include <set>

namespace pgfx::tools::test {
namespace {

using wire::BlockKind;

template <class Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string words(std::initializer_list<uint64_t> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(uint64_t)};
}

template <class Call>
std::string encoded(const Call& call) {
    wire::Writer writer;
    writer.encode(call, 1);
    std::string bytes(writer.size(), '\0');
    writer.copy_to(reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
}

// The first word of a record of device 1.
constexpr uint64_t call(uint64_t number) {
    return number | uint64_t{1} << 32;
}

std::string block(BlockKind kind, uint64_t position, const std::string& payload) {
    return bytes_of(wire::block_header(kind, position, std::as_bytes(std::span(payload)))) + payload;
}

std::string header() {
    return bytes_of(wire::sealed(wire::FileHeader{}));
}

// A whole file with right checksums, whose device is open.
std::string file_of(const std::string& records) {
    const std::string stream = encoded(wire::OpenDevice{}) + records;
    return header() + block(BlockKind::plain, 0, stream) + block(BlockKind::end, stream.size(), "");
}

std::string frame_of(const std::string& commands) {
    return encoded(wire::EndFrame{1, {commands.data(), commands.size()}});
}

std::string refusal_of(const std::string& contents) {
    const Device device = Device::open({.backend = "mock", .log_level = PGFX_LOG_OFF});
    std::istringstream file(contents);
    return failure_of([&] { replay::play_capture({file}, device); });
}

} // namespace

BOOST_AUTO_TEST_SUITE(format)

BOOST_AUTO_TEST_CASE(records_are_laid_out_as_documented) {
    BOOST_CHECK(encoded(wire::BeginFrame{7}) == words({call(4), 32, 7, 0}));
    BOOST_CHECK(encoded(wire::WriteBuffer{{5}, 6, wire::bytes_at("abc", 3)}) ==
                words({call(7), 64, 5, 6, 3, 0, 0x636261, 0}));
    const pgfx_buffer_desc desc{.size = 64, .usage = 2, .memory = PGFX_MEMORY_STREAM, .data = "", .label = "ab"};
    BOOST_CHECK(encoded(wire::CreateBuffer{{9}, desc}) == words({call(32), 96, 9, 40, 64, 2, 3, 0, 0, 3, 0x6261, 0}));
}

BOOST_AUTO_TEST_CASE(a_descriptor_may_be_shorter_or_longer_by_zeros) {
    BOOST_TEST(refusal_of(file_of(words({call(32), 48, 9, 8, 64, 0}))) == "");
    BOOST_TEST(refusal_of(file_of(words({call(32), 96, 9, 48, 64, 0, 0, 0, 0, 0, 0, 0}))) == "");
}

BOOST_AUTO_TEST_CASE(what_a_later_version_adds_is_refused_by_name) {
    check_contains(refusal_of(file_of(words({call(999), 16}))), "call number 999, which this version");
    check_contains(refusal_of(file_of(words({call(4), 32, 1, 1}))), "begin_frame has a field after the last");
    check_contains(refusal_of(file_of(words({call(32), 96, 9, 48, 64, 0, 0, 0, 0, 1, 0, 0}))),
                   "create_buffer has a field at the end of its descriptor");
    check_contains(refusal_of(file_of(frame_of(words({999 | uint64_t{8} << 32})))), "opcode 999, which this version");
    check_contains(refusal_of(header() + block(static_cast<BlockKind>(9), 0, "")), "of kind 9");
    check_contains(refusal_of(bytes_of(wire::sealed(wire::FileHeader{.version = 2}))), "version 2, which is newer");
}

BOOST_AUTO_TEST_CASE(no_length_is_trusted) {
    constexpr uint64_t huge = uint64_t{1} << 60;
    const std::string buffer = encoded(wire::CreateBuffer{{9}, {.size = 64}});
    const std::string texture = encoded(wire::CreateTexture{{8}, {.width = 4}});
    const auto command = [](uint64_t opcode, uint64_t size) { return opcode | size << 32; };
    const std::vector<std::pair<std::string, const char*>> cases = {
        {words({call(4), huge}), "more than the 2147483648"},
        {words({call(4), 1 << 30}), "last record is incomplete"},
        {words({call(4), 0}), "no positive multiple"},
        {words({call(7), 48, 9, 0, huge, 0}), "with 0 left"},
        {words({call(7), 48, 9, 0, huge, 2}), "at place 2, which are not there"},
        {words({call(1), 32, 0, huge}), "with no name"},
        {words({call(64), 64, 1, huge, 1, 0, 0, 0}), "does not fit place 1"},
        {words({call(1), 32, 8, UINT64_MAX}), "does not end in a zero byte"},
        {buffer + encoded(wire::ReadBuffer{{9}, 0, huge}), "overruns a buffer of 64"},
        {texture + encoded(wire::ReadTexture{{8}, {0, 0, 0, UINT32_MAX, UINT32_MAX, 1}}), "overruns a level of 4 x 1"},
        {frame_of(words({command(PGFX_OP_DRAW, 0)})), "has 0 bytes and needs 24"},
        {frame_of(words({command(PGFX_OP_DRAW, 64)})), "claims 64 bytes"},
        {frame_of(words({command(PGFX_OP_SET_PUSH_CONSTANTS, 16), uint64_t{128} << 32})), "needs 144"},
        {frame_of(words({command(PGFX_OP_PUSH_DEBUG_GROUP, 24), 0, huge})), "of 0 uploaded"},
        {frame_of(words({command(PGFX_OP_GENERATE_MIPMAPS, 24), uint64_t{1} << 32, 8})), "uses beyond"},
    };
    for (const auto& [records, phrase] : cases) {
        check_contains(refusal_of(file_of(records)), phrase);
    }
}

BOOST_AUTO_TEST_CASE(a_block_may_not_swell_past_its_limit) {
    const std::string zeros(wire::block_content_limit + 1, '\0');
    std::string payload(4096, '\0');
    payload.resize(ZSTD_compress(payload.data(), payload.size(), zeros.data(), zeros.size(), 1));
    check_contains(refusal_of(header() + block(BlockKind::zstd, 0, payload)), "can't be decompressed");
}

BOOST_AUTO_TEST_CASE(nor_may_the_index_of_frames) {
    std::string frames;
    for (int count = 0; count < 100; ++count) {
        frames += frame_of("");
    }
    std::istringstream file(file_of(frames));
    check_contains(failure_of([&] { replay::survey_capture({file, 4096}); }), "would pass the 4096 bytes");
}

// A few bytes of Zstandard make a long label, and each object keeps its own.
BOOST_AUTO_TEST_CASE(nor_may_the_descriptors_of_living_objects) {
    const std::string label(2000, 'x');
    const std::string window = encoded(wire::CreateSurface{{100}, {.label = label.c_str()}});
    std::string samplers;
    std::string windows;
    std::string images = window;
    std::string fleeting;
    for (uint64_t id = 1; id <= 10; ++id) {
        const std::string sampler = encoded(wire::CreateSampler{{id}, {.label = label.c_str()}});
        samplers += sampler;
        windows += encoded(wire::CreateSurface{{id}, {.label = label.c_str()}});
        images += encoded(wire::AcquireSurfaceTexture{{100}, {id}, 1, 1});
        fleeting += sampler + encoded(wire::DestroySampler{{id}});
    }
    const auto refusal = [](const std::string& records) {
        std::istringstream file(file_of(records));
        return failure_of([&] { replay::survey_capture({file, 10'000}); });
    };
    for (const std::string& records : {samplers, windows, images}) {
        check_contains(refusal(records), "its living objects would pass the 10000 bytes");
    }
    BOOST_TEST(refusal(fleeting) == "");
    check_contains(refusal_of(file_of(encoded(wire::SurfaceFormat{{9}}))), "0x9 names no living surface");
}

BOOST_AUTO_TEST_CASE(the_frontend_validates_what_is_played) {
    const std::string buffer = encoded(wire::CreateBuffer{{9}, {.size = 64}});
    const std::string write = encoded(wire::WriteBuffer{{9}, 62, wire::bytes_at("abc", 3)});
    check_contains(refusal_of(file_of(buffer + write)), "frame 1, record 2: write_buffer: 3 bytes at offset 62");
    check_contains(refusal_of(file_of(write)), "0x9 names no living object");
    check_contains(refusal_of(file_of(buffer + buffer)), "0x9 is made twice");
}

BOOST_AUTO_TEST_CASE(every_truncation_keeps_the_whole_frames) {
    std::string file = header();
    std::vector<size_t> frame_ends;
    const std::string frame = encoded(wire::BeginFrame{1}) + frame_of("");
    for (size_t position = 0; position < 3 * frame.size(); position += frame.size()) {
        file += block(BlockKind::plain, position, frame.substr(0, 50));
        file += block(BlockKind::plain, position + 50, frame.substr(50));
        frame_ends.push_back(file.size());
    }
    file += block(BlockKind::end, 3 * frame.size(), "");
    for (size_t size = sizeof(wire::FileHeader); size <= file.size(); ++size) {
        const replay::Survey survey = survey_of(file.substr(0, size));
        BOOST_TEST(survey.frames.size() == std::ranges::count_if(frame_ends, [&](size_t end) { return end <= size; }));
        BOOST_TEST(survey.whole == (size == file.size()));
    }
}

BOOST_AUTO_TEST_CASE(every_truncation_of_a_real_capture_is_noticed) {
    const std::string file = read_text(POLYGFX_VERSION_1_CAPTURE);
    for (size_t size = 0; size < file.size(); ++size) {
        if (size < sizeof(wire::FileHeader)) {
            check_contains(failure_of([&] { survey_of(file.substr(0, size)); }), "cut short in its header");
        } else {
            BOOST_TEST(!survey_of(file.substr(0, size)).whole);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_flipped_bit_in_any_byte_is_refused) {
    const std::string file = read_text(POLYGFX_VERSION_1_CAPTURE);
    for (size_t index = 0; index < file.size(); ++index) {
        std::string damaged = file;
        damaged[index] = static_cast<char>(damaged[index] ^ 1 << index % 8);
        const char* cause = index < 8 ? "not a polygfx capture" : index > 8 && index < 12 ? "newer" : "it is damaged";
        check_contains(failure_of([&] { survey_of(damaged); }), cause);
    }
    check_contains(failure_of([&] { survey_of(file + file); }), "more follows its end");
    check_contains(failure_of([&] { survey_of(header() + std::string(64, '\0')); }), "it is damaged");
}

BOOST_AUTO_TEST_CASE(the_kept_capture_has_every_opcode_and_every_record_but_a_failed_wait) {
    std::istringstream file(read_text(POLYGFX_VERSION_1_CAPTURE));
    replay::CaptureReader reader({file});
    std::set<wire::CallId> calls;
    std::set<pgfx_opcode> opcodes;
    while (auto record = reader.next()) {
        calls.insert(record->header().call);
        if (record->header().call == wire::CallId::end_frame) {
            for (const pgfx_command& command : sdk::CommandReader(record->decode<wire::EndFrame>().list)) {
                opcodes.insert(command.opcode);
            }
        }
    }
    BOOST_TEST(calls.size() == 12 + 2 * 11); // Numbers 1 to 14 but for 6 and 13; a create and a destroy of each kind.
    BOOST_TEST(opcodes.size() == 36);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
