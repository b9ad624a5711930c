#include "stream.hpp"

#include <polygfx/sdk/regions.hpp>

#include <pthread.h>

#include <csignal>
#include <utility>

namespace pgfx::capture {
namespace {

using wire::BlockHeader;
using wire::BlockKind;

// On commands this is twice as fast as level 1, for a seventh more bytes. Lower levels are no faster.
constexpr int compression_level = -5;

// The most that a batch takes in the file, as a block with the empty header after it, or in its spool.
constexpr size_t batch_room = wire::block_payload_limit + 4096;
static_assert(ZSTD_COMPRESSBOUND(wire::block_content_limit) <= wire::block_payload_limit);

template <class Value>
wire::Bytes bytes_of(const Value& value) {
    return wire::bytes_at(&value, sizeof value);
}

// A thread begun meanwhile inherits the mask.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

} // namespace

Stream::Stream(const std::string& path, const sdk::Log& log) : file_(path, log) {
    if (!compressor_) {
        throw std::bad_alloc();
    }
    filling_.bytes.reserve(wire::block_content_limit);
    writing_.bytes.reserve(wire::block_content_limit);
    payload_.resize(wire::block_payload_limit + sizeof(BlockHeader));
    const BlockedSignals blocked;
    writer_ = std::thread(&Stream::run_writer, this);
}

Stream::~Stream() {
    stop_writer(false);
}

void Stream::append(wire::Bytes bytes) {
    while (!bytes.empty()) {
        const auto part = bytes.first(std::min(bytes.size(), wire::block_content_limit - filling_.bytes.size()));
        filling_.bytes.insert(filling_.bytes.end(), part.begin(), part.end());
        bytes = bytes.subspan(part.size());
        if (filling_.bytes.size() == wire::block_content_limit) {
            spool();
            hand_over();
        }
    }
}

void Stream::commit() {
    if (spooled_ == filling_.bytes.size()) {
        return;
    }
    // The spool must keep room for the rest of the batch and one more header.
    if (!spool() || spool_used_ - spooled_ + sizeof(BlockHeader) > batch_room - wire::block_content_limit) {
        hand_over();
    }
}

void Stream::finish() {
    if (!filling_.bytes.empty()) {
        hand_over();
    }
    stop_writer(true);
    if (failure_) {
        throw std::system_error(failure_);
    }
}

// False if the file can't have a spool.
bool Stream::spool() {
    if (settled_size_ == 0) {
        await_writer();
    }
    // It lies past the blocks of the last batch and of this one, and beside the last batch's spool.
    const uint64_t start = sdk::align_up(settled_size_ + 2 * batch_room, 2 * batch_room) + spool_index_ * batch_room;
    if (!file_.can_reach(start + batch_room)) {
        return false;
    }
    if (std::exchange(header_.spools[spool_index_], start) != start) {
        file_.write(0, bytes_of(wire::sealed(header_)));
    }
    const wire::Bytes fresh = wire::Bytes(filling_.bytes).subspan(spooled_);
    file_.write(start + spool_used_, bytes_of(block_header(BlockKind::plain, filling_.position + spooled_, fresh)),
                fresh);
    spooled_ += fresh.size();
    spool_used_ += sizeof(BlockHeader) + fresh.size();
    return true;
}

void Stream::hand_over() {
    await_writer();
    std::swap(filling_, writing_);
    filling_.position = writing_.position + writing_.bytes.size();
    filling_.bytes.clear();
    spooled_ = 0;
    spool_used_ = 0;
    spool_index_ = 1 - spool_index_;
    const std::lock_guard lock(mutex_);
    busy_ = true;
    changed_.notify_all();
}

void Stream::await_writer() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !busy_; });
    if (failure_) {
        throw std::system_error(failure_);
    }
    settled_size_ = size_;
}

void Stream::stop_writer(bool whole) {
    if (!writer_.joinable()) {
        return;
    }
    std::unique_lock lock(mutex_);
    stopping_ = true;
    whole_ = whole;
    changed_.notify_all();
    lock.unlock();
    writer_.join();
}

void Stream::run_writer() {
    pthread_setname_np(pthread_self(), "pgfx-capture");
    const auto attempt = [&](const auto& action) {
        try {
            action();
        } catch (const std::system_error& error) {
            failure_ = failure_ ? failure_ : error.code();
        }
    };
    attempt([&] {
        file_.write(0, bytes_of(wire::sealed(wire::FileHeader{})));
        size_ = sizeof(wire::FileHeader);
    });
    while (await_batch()) {
        attempt([&] { compress(writing_); });
    }
    if (whole_ && !failure_) {
        attempt([&] { write_block(block_header(BlockKind::end, filling_.position, {}), 0); });
    } else if (!failure_ && !filling_.bytes.empty()) {
        attempt([&] { compress(filling_); }); // Its spool did not fit, but its block may.
    }
    attempt([&] { close_file(); });
}

// False when it is time to stop.
bool Stream::await_batch() {
    std::unique_lock lock(mutex_);
    busy_ = false;
    changed_.notify_all();
    changed_.wait(lock, [&] { return busy_ || stopping_; });
    return busy_;
}

void Stream::compress(const Batch& batch) {
    const size_t size = ZSTD_compressCCtx(compressor_.get(), payload_.data(), wire::block_payload_limit,
                                          batch.bytes.data(), batch.bytes.size(), compression_level);
    if (ZSTD_isError(size) != 0) {
        throw std::system_error(std::make_error_code(std::errc::not_enough_memory));
    }
    write_block(block_header(BlockKind::zstd, batch.position, wire::Bytes(payload_).first(size)), size);
}

// Whenever the process dies, the last whole block is followed by a header of zeros, and not by an old spool.
void Stream::write_block(const BlockHeader& header, size_t payload_size) {
    const wire::Bytes payload = wire::Bytes(payload_).first(payload_size);
    if (file_.can_reach(size_ + batch_room)) {
        file_.write(size_ + sizeof header, payload, bytes_of(BlockHeader{}));
        file_.write(size_, bytes_of(header));
    } else {
        file_.write(size_, bytes_of(header), payload);
    }
    size_ += sizeof header + payload_size;
}

void Stream::close_file() {
    if (file_.is_regular() && size_ != 0) {
        file_.truncate(size_);
        file_.write(0, bytes_of(wire::sealed(wire::FileHeader{})));
    }
}

} // namespace pgfx::capture
