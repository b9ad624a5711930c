// The file that holds a stream of records; see docs/capture-format.md. Whoever includes this links xxHash.
#pragma once

#include <polygfx/wire/calls.hpp>

#include <xxhash.h>

#include <algorithm>
#include <array>

namespace pgfx::wire {

inline constexpr std::array<char, 8> capture_magic = {'\x89', 'P', 'G', 'F', 'X', 'C', 'A', 'P'};
inline constexpr uint32_t capture_version = 1;

// The most of the stream that a block holds, and the most that it may take in the file.
inline constexpr size_t block_content_limit = size_t{2} << 20;
inline constexpr size_t block_payload_limit = block_content_limit + block_content_limit / 64;

// The places of a capture are numbered from 1, and each holds at most so many bytes.
inline constexpr size_t place_count = 3;
inline constexpr size_t place_limit = size_t{64} << 20;

// The patch must begin within the place's bytes or at their end.
inline void apply(const Patch& patch, std::vector<std::byte>& place) {
    place.resize(std::max<size_t>(place.size(), patch.offset + patch.data.size()));
    std::copy_n(patch.data.data(), patch.data.size(), place.data() + patch.offset);
}

struct FileHeader {
    std::array<char, 8> magic = capture_magic;
    uint32_t version = capture_version;
    uint32_t abi_version = PGFX_ABI_VERSION;
    std::array<uint64_t, 2> spools{}; // Where plain blocks may lie that are not compressed yet. Zero once it is closed.
    uint64_t checksum = 0;
};

enum class BlockKind : uint32_t { none = 0, zstd = 1, plain = 2, end = 3 };

struct BlockHeader {
    BlockKind kind = BlockKind::none;
    uint32_t size = 0;     // Of the payload, which follows.
    uint64_t position = 0; // Of its first byte in the stream of records.
    uint64_t payload_checksum = 0;
    uint64_t checksum = 0;

    bool operator==(const BlockHeader&) const = default;
};

inline uint64_t checksum_of(Bytes bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

// A header's checksum covers what comes before it.
template <class Header>
Header sealed(Header header) {
    header.checksum = checksum_of(bytes_at(&header, offsetof(Header, checksum)));
    return header;
}

inline BlockHeader block_header(BlockKind kind, uint64_t position, Bytes payload) {
    return sealed(BlockHeader{kind, static_cast<uint32_t>(payload.size()), position, checksum_of(payload)});
}

} // namespace pgfx::wire
