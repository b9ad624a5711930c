#include "layer/remote_device.hpp"

namespace pgfx::isolate {
namespace {

// Only the texels cross, without the gaps between their rows.
pgfx_data_layout layout_of(const sdk::Footprint& packed) {
    return {.row_pitch = static_cast<uint32_t>(packed.row_pitch), .rows_per_image = packed.rows};
}

const char* required(const char* text) {
    if (text == nullptr) {
        refuse_result("a result without its text");
    }
    return text;
}

} // namespace

RemoteDevice::RemoteDevice(const char* path, const pgfx_open_desc& desc)
    : log_(desc), backend_(path, desc.log_context, desc.time_limit_ms),
      frames_in_flight_(std::clamp<uint32_t>(desc.frames_in_flight, 1, PGFX_MAX_FRAMES_IN_FLIGHT)) {
    const wire::OpenDevice call{.options = {desc.options, desc.options + desc.option_count},
                                .frames_in_flight = desc.frames_in_flight,
                                .driver_validation = desc.driver_validation,
                                .time_limit_ms = desc.time_limit_ms,
                                .application = desc.application};
    exchange().call(call, [this](wire::Reader& reader) { take_opening_result(reader); });
}

void RemoteDevice::take_opening_result(wire::Reader& reader) {
    if (reader.header().call == wire::CallId::open_device) {
        adapter_ = reader.decode<wire::OpenDevice>().adapter;
        adapter_.features &= ~PGFX_FEATURE_SURFACES;
        return;
    }
    const auto [format, abilities] = reader.decode<wire::FormatAbilities>();
    if (format < abilities_.size()) {
        abilities_[format] = abilities;
    }
}

// The child answers by exiting.
RemoteDevice::~RemoteDevice() {
    if (connection_.lost()) {
        return;
    }
    try {
        exchange().call(wire::CloseDevice{});
    } catch (const std::exception& error) {
        if (!connection_.exited_cleanly()) {
            log_.warning("close_failed", {{"message", error.what()}});
        }
    }
}

// A call may have to wait for every unfinished frame, and each of those has the limit to itself.
Exchange RemoteDevice::exchange() {
    std::unique_lock lock(progress_mutex_);
    const auto unfinished = static_cast<int>(ended_ - finished_);
    lock.unlock();
    return {connection_, connection_.time_limit() * (1 + unfinished)};
}

std::vector<std::string> RemoteDevice::take_validation_messages() {
    std::vector<std::string> messages;
    tell(wire::TakeValidationMessages{}, [&](wire::Reader& reader) {
        messages.emplace_back(required(reader.decode<wire::TakeValidationMessages>().text));
    });
    return messages;
}

std::vector<sdk::Counter> RemoteDevice::read_counters() {
    std::vector<sdk::Counter> counters;
    counter_names_.clear();
    tell(wire::ReadCounters{}, [&](wire::Reader& reader) {
        const auto [name, value] = reader.decode<wire::ReadCounters>();
        counters.push_back({counter_names_.emplace_back(required(name)).c_str(), value});
    });
    return counters;
}

void RemoteDevice::create_texture(pgfx_texture texture, const pgfx_texture_desc& desc) {
    const size_t slot = PGFX_SLOT(texture.id);
    texture_formats_.resize(std::max(texture_formats_.size(), slot + 1));
    texture_formats_[slot] = desc.format;
    exchange().call(wire::CreateTexture{texture, desc});
}

void RemoteDevice::write_buffer(pgfx_buffer buffer, uint64_t offset, std::span<const std::byte> data) {
    exchange().call(wire::WriteBuffer{buffer, offset, data});
}

void RemoteDevice::read_buffer(pgfx_buffer buffer, uint64_t offset, std::span<std::byte> data) {
    Exchange read = exchange();
    const std::span<const std::byte> shared = read.bulk(data.size());
    read.call(wire::ReadBuffer{buffer, offset, data.size()});
    std::memcpy(data.data(), shared.data(), shared.size());
}

void RemoteDevice::write_texture(pgfx_texture texture, const pgfx_texture_region& region,
                                 const pgfx_data_layout& layout, std::span<const std::byte> data) {
    const sdk::Footprint given = sdk::footprint(texture_formats_[PGFX_SLOT(texture.id)], region, layout);
    const sdk::Footprint packed = given.packed();
    Exchange write = exchange();
    const std::span<std::byte> shared = write.bulk(packed.size());
    sdk::copy_rows(shared.data(), packed, data.data(), given);
    write.call(wire::WriteTexture{texture, region, layout_of(packed), shared});
}

void RemoteDevice::read_texture(pgfx_texture texture, const pgfx_texture_region& region, const pgfx_data_layout& layout,
                                std::span<std::byte> data) {
    const sdk::Footprint wanted = sdk::footprint(texture_formats_[PGFX_SLOT(texture.id)], region, layout);
    const sdk::Footprint packed = wanted.packed();
    Exchange read = exchange();
    const std::span<const std::byte> shared = read.bulk(packed.size());
    read.call(wire::ReadTexture{texture, region, layout_of(packed), packed.size()});
    sdk::copy_rows(data.data(), wanted, shared.data(), packed);
}

// The frame that last had this memory finished before this one began.
void RemoteDevice::end_frame(uint64_t frame, const pgfx_command_list& list) {
    const uint64_t turn = frame % frames_in_flight_;
    Exchange end = exchange();
    end.keep_in(frame_memory_[turn], turn + 1);
    end.call(wire::EndFrame{frame, list});
    const std::lock_guard lock(progress_mutex_);
    if (finished_ == ended_) {
        oldest_running_ = {};
    }
    ended_ = frame;
}

uint64_t RemoteDevice::oldest_unfinished() {
    const std::lock_guard lock(progress_mutex_);
    return finished_ + 1;
}

void RemoteDevice::note_wait(uint64_t frame, bool finished) {
    const std::lock_guard lock(progress_mutex_);
    if (frame <= finished_) {
        return; // Another thread has heard since.
    }
    if (finished) {
        finished_ = frame;
        oldest_running_ = {};
    } else if (oldest_running_.elapsed() > connection_.time_limit()) {
        connection_.lose_to_time_limit(wire::CallId::wait_frame);
    }
}

// A frame at a time and a tick at a time, so that one that never finishes is noticed whatever the timeout.
bool RemoteDevice::wait_frame(uint64_t frame, uint64_t timeout_ns) {
    const auto start = std::chrono::steady_clock::now();
    const auto time_left = [&] {
        return timeout_ns - std::min<uint64_t>(timeout_ns, Duration(std::chrono::steady_clock::now() - start).count());
    };
    for (uint64_t next = oldest_unfinished(); next <= frame; next = oldest_unfinished()) {
        const uint64_t slice = std::min<uint64_t>(time_left(), Duration(Stopwatch::tick).count());
        const bool finished =
            Exchange(connection_, connection_.time_limit() + Duration(slice)).call(wire::WaitFrame{next, slice});
        note_wait(next, finished);
        if (!finished && time_left() == 0) {
            return false;
        }
    }
    return true;
}

} // namespace pgfx::isolate
