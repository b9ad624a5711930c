// One capture: the calls to every backend that a program's device has, in one order.
#pragma once

#include "kept_list.hpp"
#include "stream.hpp"

#include <polygfx/wire/writer.hpp>

#include <sys/types.h>

#include <atomic>
#include <optional>

namespace pgfx::capture {

enum class Keep {
    later, // With the next call that is kept now.
    now,   // The backend may crash in this call, so it must be in the file first.
};

// Any thread may call. The first failure ends the capture with one error event, and is never the caller's failure.
class Recorder {
public:
    // Throws sdk::Error if the file can't be made, unless that is for want of space.
    Recorder(const std::string& path, sdk::Log log);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    // In a child of fork there is no writer thread, and the file is the parent's.
    bool is_inherited() const;

    uint32_t next_device() { return ++devices_; }

    // Gives the record's number.
    template <class Call>
    uint64_t record(uint32_t device, const Call& call, Keep keep = Keep::later) noexcept {
        std::unique_lock lock(mutex_);
        try {
            if (stream_) {
                encode(call, device);
                store(keep);
            }
            return records_++;
        } catch (const std::exception& error) {
            stream_.reset();
            lock.unlock();
            report(error);
            return 0;
        }
    }

private:
    void encode(const auto& call, uint32_t device) { writer_.encode(call, device); }
    void encode(const wire::EndFrame& call, uint32_t device);
    void store(Keep keep);
    void report(const std::exception& error) const noexcept;

    sdk::Log log_;
    std::string path_;
    pid_t process_;
    std::atomic<uint32_t> devices_{0};

    std::mutex mutex_;
    std::optional<Stream> stream_;
    wire::Writer writer_;
    KeptList last_frame_;
    uint64_t records_ = 0; // Patches are not counted.
};

} // namespace pgfx::capture
