// The records of a capture, one after another. Nothing in the file is trusted: memory grows only as bytes really come.
#pragma once

#include <polygfx/wire/capture_file.hpp>
#include <polygfx/wire/reader.hpp>

#include <istream>
#include <memory>
#include <optional>

struct ZSTD_DCtx_s;

namespace pgfx::tools::replay {

struct CaptureSource {
    std::istream& file;                        // It must be able to seek.
    uint64_t record_limit = uint64_t{2} << 30; // In bytes. Compression lets a small file hold a very large record.
};

// A file that is damaged, newer or no capture is a Failure. One that is cut short just has fewer records.
class CaptureReader final : wire::Places {
public:
    // Starts from the beginning of the file.
    explicit CaptureReader(const CaptureSource& source);

    // The record lives until the next call. Patches are applied, and not given out.
    std::optional<wire::Reader> next();

    // Once there are no more: whether the file was closed properly.
    bool is_whole() const { return whole_; }

private:
    wire::Bytes find(uint64_t place, uint64_t size) override;
    void apply(const wire::Patch& patch);
    bool gather_record();
    bool gather(uint64_t size);
    bool next_block();
    bool next_in_order();
    bool next_in_spool(uint64_t offset);
    void decompress();
    void check_end();
    bool read_payload(uint64_t offset, const wire::BlockHeader& header);
    size_t read_at(uint64_t offset, void* data, size_t size);

    CaptureSource source_;
    wire::FileHeader header_;
    std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> decompressor_;

    uint64_t offset_ = sizeof header_; // Of the next block in the file.
    uint64_t position_ = 0;            // Of the next block in the stream.
    bool in_spools_ = false;
    bool whole_ = false;
    std::vector<std::byte> payload_;
    std::vector<std::byte> content_;
    wire::Bytes unread_; // Of the present block.
    std::vector<std::byte> record_;
    std::array<std::vector<std::byte>, wire::place_count> places_;
};

} // namespace pgfx::tools::replay
