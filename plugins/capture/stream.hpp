// Bytes on their way into a capture's file.
//
// They gather in a batch, which a thread compresses into one block while the next fills. Waiting for that thread would
// slow each frame, and not waiting would lose the frame that crashes. So `commit` also copies the new bytes, as they
// are, to the batch's spool: a stretch of the same file beyond where the blocks can have reached. That costs a copy
// into the page cache, which outlives the process. Closing cuts the spools off.
#pragma once

#include "output_file.hpp"

#include <polygfx/wire/capture_file.hpp>

#include <zstd.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

namespace pgfx::capture {

// For one thread at a time. A failure to write, on either thread, throws std::system_error, after which only the
// destructor may be called.
class Stream {
public:
    Stream(const std::string& path, const sdk::Log& log);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    // Leaves the whole blocks, without the one that marks the end unless `finish` was called.
    ~Stream();

    const std::string& path() const { return file_.path(); }

    void append(wire::Bytes bytes);
    // What has been appended will now survive the process.
    void commit();
    void finish();

private:
    struct Batch {
        std::vector<std::byte> bytes;
        uint64_t position = 0; // In the stream.
    };

    // These run on the caller's thread.
    bool spool();
    void hand_over();
    void await_writer();
    void stop_writer(bool whole);

    // These run on the writer's, which takes no signals: a closed pipe or a limit on files gives it an error instead.
    void run_writer();
    bool await_batch();
    void compress(const Batch& batch);
    void write_block(const wire::BlockHeader& header, size_t payload_size);
    void close_file();

    OutputFile file_;

    Batch filling_;
    size_t spooled_ = 0;    // How much of it is in its spool.
    size_t spool_used_ = 0; // The same with the blocks' headers.
    size_t spool_index_ = 0;
    uint64_t settled_size_ = 0; // `size_` when the writer was last seen idle.
    wire::FileHeader header_;

    std::mutex mutex_;
    std::condition_variable changed_;
    bool busy_ = true; // While it is set, the rest is the writer's.
    bool stopping_ = false;
    bool whole_ = false;
    std::error_code failure_;
    Batch writing_;
    uint64_t size_ = 0; // Of the file's header and blocks.
    std::vector<std::byte> payload_;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::thread writer_;
};

} // namespace pgfx::capture
