// Unpacks a capture, changes its records or the way that they are packed, and gives it the right checksums again.
#include "chance.hpp"
#include "fuzz.hpp"

#include <polygfx/wire/capture_file.hpp>

#include <zstd.h>

#include <cstring>
#include <string>
#include <vector>

namespace pgfx::fuzz {
namespace {

using namespace wire;

constexpr size_t record_header_bytes = 16;
constexpr size_t record_size_offset = 8;

template <class Value>
Value value_at(std::string_view bytes, size_t offset) {
    Value value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
}

template <class Value>
std::string as_string(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string unpack(std::string_view file, size_t capacity) {
    std::string stream;
    for (size_t offset = sizeof(FileHeader); offset + sizeof(BlockHeader) <= file.size();) {
        const auto header = value_at<BlockHeader>(file, offset);
        const std::string_view payload = file.substr(offset + sizeof header, header.size);
        offset += sizeof header + payload.size();
        if (header.kind == BlockKind::zstd) {
            std::string content(capacity, '\0');
            const size_t size = ZSTD_decompress(content.data(), content.size(), payload.data(), payload.size());
            stream.append(content, 0, ZSTD_isError(size) != 0 ? 0 : size);
        } else {
            stream += payload;
        }
    }
    return stream;
}

std::vector<std::string> split(std::string_view stream) {
    std::vector<std::string> records;
    while (stream.size() >= record_header_bytes) {
        const auto size = value_at<uint64_t>(stream, record_size_offset);
        records.emplace_back(stream.substr(0, std::max(size, record_header_bytes)));
        stream.remove_prefix(records.back().size());
    }
    return records;
}

void change_word(void* data, size_t size, Chance& chance) {
    char* place = static_cast<char*>(data) + chance.below(size / sizeof(uint32_t)) * sizeof(uint32_t);
    const uint32_t word = chance.number(value_at<uint32_t>({place, sizeof(uint32_t)}, 0));
    std::memcpy(place, &word, sizeof word);
}

void mutate(std::vector<std::string>& records, Chance& chance) {
    std::string& record = chance.among(records);
    const size_t field = chance.below(record.size() / sizeof(uint64_t)) * sizeof(uint64_t);
    const uint32_t roll = chance.below(20);
    if (roll < 11) {
        change_word(record.data(), record.size(), chance);
    } else if (roll < 14) {
        const std::string& donor = chance.among(records); // Handles are hard to guess.
        const size_t other = chance.below(donor.size() / sizeof(uint64_t)) * sizeof(uint64_t);
        record.replace(field, sizeof(uint64_t), donor.substr(other, sizeof(uint64_t)));
    } else if (roll < 16) {
        const size_t length = std::min<size_t>(record.size() - field, 32);
        LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&record[field]), length, length);
    } else if (roll < 17) {
        std::swap(record, chance.among(records));
    } else if (roll < 18) {
        records.insert(records.begin() + chance.below(records.size() + 1), std::string(record));
    } else if (records.size() > 1) {
        records.erase(records.begin() + chance.below(records.size()));
    }
}

std::string pack_block(BlockKind kind, uint64_t position, std::string payload, Chance& chance) {
    if (kind == BlockKind::zstd) {
        std::string packed(ZSTD_compressBound(payload.size()), '\0');
        packed.resize(ZSTD_compress(packed.data(), packed.size(), payload.data(), payload.size(), 1));
        if (chance.one_in(4)) {
            change_word(packed.data(), packed.size(), chance);
        }
        payload = packed;
    }
    BlockHeader header = block_header(kind, position, std::as_bytes(std::span(payload)));
    if (chance.one_in(50)) {
        change_word(&header, sizeof header, chance);
    }
    return as_string(sealed(header)) + payload;
}

std::string pack(std::string_view stream, Chance& chance) {
    FileHeader header;
    std::string blocks;
    for (size_t position = 0; position < stream.size();) {
        if (chance.one_in(30)) { // As a writer that died leaves it.
            blocks += chance.one_in(2) ? as_string(BlockHeader{}) : "";
            chance.among(header.spools) = sizeof header + blocks.size();
        }
        const std::string content(stream.substr(position, chance.one_in(4) ? chance.below(stream.size()) : SIZE_MAX));
        blocks += pack_block(chance.one_in(20) ? BlockKind::zstd : BlockKind::plain, position, content, chance);
        position += content.size();
    }
    blocks += chance.one_in(20) ? "" : pack_block(BlockKind::end, stream.size(), {}, chance);
    if (chance.one_in(50)) {
        change_word(&header, sizeof header, chance);
    }
    return as_string(sealed(header)) + blocks;
}

} // namespace
} // namespace pgfx::fuzz

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    using namespace pgfx::fuzz;
    Chance chance(seed);
    std::vector<std::string> records = split(unpack(as_text(data, size), capacity));
    if (records.empty() || chance.one_in(50)) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    do {
        mutate(records, chance);
    } while (chance.one_in(3));
    std::string stream;
    for (const std::string& record : records) {
        stream += record;
    }
    return pack(stream, chance).copy(reinterpret_cast<char*>(data), capacity);
}
