#include "recorder.hpp"

#include <polygfx/sdk/error.hpp>

#include <unistd.h>

namespace pgfx::capture {

Recorder::Recorder(const std::string& path, sdk::Log log) : log_(log), path_(path), process_(getpid()) {
    try {
        path_ = stream_.emplace(path, log).path();
        log_.info("capture_started", {{"file", path_.c_str()}});
    } catch (const std::system_error& error) {
        if (error.code().value() != ENOSPC && error.code().value() != EDQUOT) {
            throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "capture_file",
                             "the capture \"" + path + "\" can't be made: " + error.what());
        }
        report(error);
    }
}

Recorder::~Recorder() {
    try {
        if (stream_) {
            stream_->finish();
        }
    } catch (const std::exception& error) {
        report(error);
    }
}

bool Recorder::is_inherited() const {
    return getpid() != process_;
}

void Recorder::encode(const wire::EndFrame& call, uint32_t device) {
    last_frame_.update(call.list, [this](const wire::Patch& patch) {
        writer_.encode(patch);
        store(Keep::later);
    });
    writer_.encode(call, device, &last_frame_);
}

void Recorder::store(Keep keep) {
    Stream& stream = stream_.value();
    writer_.write_to([&](wire::Bytes piece) { stream.append(piece); });
    if (keep == Keep::now) {
        stream.commit();
    }
}

void Recorder::report(const std::exception& error) const noexcept {
    log_.error("capture_stopped", {{"file", path_.c_str()}, {"message", error.what()}});
}

} // namespace pgfx::capture
