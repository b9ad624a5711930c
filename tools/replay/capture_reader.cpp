#include "replay/capture_reader.hpp"

#include "support/failure.hpp"

#include <zstd.h>

#include <algorithm>

namespace pgfx::tools::replay {
namespace {

using wire::BlockHeader;
using wire::BlockKind;

static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= wire::alignment);

[[noreturn]] void fail_damaged(uint64_t offset, std::string_view fault) {
    fail("it is damaged: the block at byte {} {}", offset, fault);
}

} // namespace

CaptureReader::CaptureReader(const CaptureSource& source)
    : source_(source), decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!decompressor_) {
        throw std::bad_alloc();
    }
    const size_t size = read_at(0, &header_, sizeof header_);
    // What a short file lacks is still as the header was initialised.
    if (header_.magic != wire::capture_magic) {
        fail("it is not a polygfx capture");
    }
    if (size < sizeof header_) {
        fail("it is cut short in its header, after {} bytes", size);
    }
    if (header_.version > wire::capture_version) {
        fail("it is a capture of version {}, which is newer than the {} that this polygfx reads", header_.version,
             wire::capture_version);
    }
    if (header_.version == 0 || wire::sealed(header_).checksum != header_.checksum) {
        fail("it is damaged: its header does not match its checksum");
    }
    if (PGFX_VERSION_MAJOR(header_.abi_version) != PGFX_VERSION_MAJOR(PGFX_ABI_VERSION)) {
        fail("it holds calls of ABI version {}, and this polygfx plays version {}",
             PGFX_VERSION_MAJOR(header_.abi_version), PGFX_VERSION_MAJOR(PGFX_ABI_VERSION));
    }
}

std::optional<wire::Reader> CaptureReader::next() {
    while (gather_record()) {
        if (wire::read_header(record_).call != wire::CallId::patch) {
            return wire::Reader(record_, this);
        }
        apply(wire::Reader(record_).decode<wire::Patch>());
    }
    return std::nullopt;
}

wire::Bytes CaptureReader::find(uint64_t place, uint64_t size) {
    const bool there = place - 1 < places_.size() && size <= places_[place - 1].size();
    return there ? wire::Bytes(places_[place - 1]).first(size) : wire::Bytes();
}

void CaptureReader::apply(const wire::Patch& patch) {
    if (patch.place - 1 >= places_.size() || patch.offset > places_[patch.place - 1].size() ||
        patch.data.size() > wire::place_limit - patch.offset) {
        fail("it is damaged: a patch of {} bytes at {} does not fit place {}", patch.data.size(), patch.offset,
             patch.place);
    }
    wire::apply(patch, places_[patch.place - 1]);
}

bool CaptureReader::gather_record() {
    record_.clear();
    if (!gather(sizeof(wire::RecordHeader))) {
        return false;
    }
    const uint64_t size = wire::read_header(record_).size;
    if (size > source_.record_limit) {
        fail("a record claims {} bytes, which is more than the {} that --record-limit allows", size,
             source_.record_limit);
    }
    return gather(size);
}

// False if the stream ends before the record has that size.
bool CaptureReader::gather(uint64_t size) {
    while (record_.size() < size) {
        if (unread_.empty() && !next_block()) {
            if (whole_ && !record_.empty()) {
                fail("it is damaged: its last record is incomplete");
            }
            return false;
        }
        const auto part = unread_.first(std::min<uint64_t>(unread_.size(), size - record_.size()));
        record_.insert(record_.end(), part.begin(), part.end());
        unread_ = unread_.subspan(part.size());
    }
    return true;
}

bool CaptureReader::next_block() {
    bool found = !whole_ && !in_spools_ && next_in_order();
    if (!found && !whole_) {
        in_spools_ = true;
        found = next_in_spool(offset_) || next_in_spool(header_.spools[0]) || next_in_spool(header_.spools[1]);
    }
    position_ += unread_.size();
    return found;
}

bool CaptureReader::next_in_order() {
    BlockHeader header;
    const bool was_open = header_.spools[0] != 0 || header_.spools[1] != 0;
    if (read_at(offset_, &header, sizeof header) < sizeof header || (was_open && header == BlockHeader{})) {
        return false;
    }
    if (wire::sealed(header) != header) {
        fail_damaged(offset_, "has a header that does not match its checksum");
    }
    if (header.kind != BlockKind::zstd && header.kind != BlockKind::plain && header.kind != BlockKind::end) {
        fail("the block at byte {} is of kind {}, which this version of polygfx does not know", offset_,
             static_cast<uint32_t>(header.kind));
    }
    if (header.position != position_ || header.size > wire::block_payload_limit) {
        fail_damaged(offset_, header.position != position_ ? "is out of order" : "is larger than a block may be");
    }
    if (!read_payload(offset_, header)) {
        return false;
    }
    if (wire::checksum_of(payload_) != header.payload_checksum) {
        fail_damaged(offset_, "does not match its checksum");
    }
    if (header.kind == BlockKind::zstd) {
        decompress();
    } else if (header.kind == BlockKind::plain) {
        unread_ = payload_;
    }
    offset_ += sizeof header + header.size;
    whole_ = header.kind == BlockKind::end;
    if (whole_ && !was_open) {
        check_end();
    }
    return !whole_;
}

// A spool is written over again and again, so whatever does not continue the stream is stale, not damage.
bool CaptureReader::next_in_spool(uint64_t offset) {
    BlockHeader header;
    if (offset == 0 || read_at(offset, &header, sizeof header) < sizeof header || header.size == 0 ||
        header.size > wire::block_content_limit || header.position != position_ || !read_payload(offset, header) ||
        header != wire::block_header(BlockKind::plain, position_, payload_)) {
        return false;
    }
    unread_ = payload_;
    offset_ = offset + sizeof header + header.size;
    return true;
}

void CaptureReader::decompress() {
    content_.resize(wire::block_content_limit);
    const size_t size =
        ZSTD_decompressDCtx(decompressor_.get(), content_.data(), content_.size(), payload_.data(), payload_.size());
    if (ZSTD_isError(size) != 0) {
        fail_damaged(offset_, fmt::format("can't be decompressed ({})", ZSTD_getErrorName(size)));
    }
    unread_ = wire::Bytes(content_).first(size);
}

void CaptureReader::check_end() {
    if (char more = 0; read_at(offset_, &more, 1) != 0) {
        fail("it is damaged: more follows its end, at byte {}", offset_);
    }
}

bool CaptureReader::read_payload(uint64_t offset, const BlockHeader& header) {
    payload_.resize(header.size);
    return read_at(offset + sizeof header, payload_.data(), header.size) == header.size;
}

size_t CaptureReader::read_at(uint64_t offset, void* data, size_t size) {
    std::istream& file = source_.file;
    file.clear();
    file.seekg(static_cast<std::streamoff>(std::min<uint64_t>(offset, INT64_MAX)));
    file.read(static_cast<char*>(data), static_cast<std::streamsize>(size));
    if (file.bad()) {
        fail("it can't be read at byte {}", offset);
    }
    return static_cast<size_t>(file.gcount());
}

} // namespace pgfx::tools::replay
