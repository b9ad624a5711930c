// The process's devices and encoders, by handle. A lookup takes no lock. In the child of a fork, all of them are
// refused.
#pragma once

#include "core/handle.hpp"

#include <atomic>

namespace pgfx::frontend {

class Device;
class Encoder;

// A device's index in the directory. Serial numbers and generations carry on from the index's last holder, so a handle
// of a closed device never names anything of a later one.
class DeviceEntry {
public:
    DeviceEntry();
    DeviceEntry(const DeviceEntry&) = delete;
    DeviceEntry& operator=(const DeviceEntry&) = delete;
    ~DeviceEntry();

    uint32_t index() const { return index_; }
    uint32_t spent_generations() const;
    void spend_generations(uint32_t highest) const;

    // A handle that has never been given out. Needs the device's lock, once the device is published.
    uint64_t new_handle(Kind kind) const;

    void publish(Device& device, uint64_t handle) const;

private:
    uint32_t index_;
};

// Makes the handle stale, waits for the calls that other threads are making, and hands over the device.
Device* withdraw_device(uint64_t handle);

// Keeps a device from closing, and from changing backend, for the length of a call.
class DeviceVisit {
public:
    // Waits until no other thread is inside a call on the device, and keeps them out. The visit must not be nested.
    class Exclusive {
    public:
        explicit Exclusive(const DeviceVisit& visit);
        Exclusive(const Exclusive&) = delete;
        Exclusive& operator=(const Exclusive&) = delete;
        ~Exclusive();

    private:
        uint32_t index_;
    };

    // The handle is a device's or an owner's or, by `kind`, a frame's. The caller checks the last two.
    DeviceVisit(uint64_t handle, Kind kind);
    DeviceVisit(const DeviceVisit&) = delete;
    DeviceVisit& operator=(const DeviceVisit&) = delete;
    ~DeviceVisit();

    Device& device() const { return *device_; }

    // Whether the calling thread is inside a call on the device of this index, which means inside a callback.
    static bool in_progress(uint32_t index);
    bool is_nested() const { return nested_; }

    // The owner for whom the calling thread's present call is made.
    static uint64_t caller();

    uint64_t owner = 0;

private:
    uint32_t index_;
    bool nested_;
    Device* device_;
    const DeviceVisit* outer_;
};

// An encoder's handle is its kind, a serial number, and an index into these cells.
struct EncoderCell {
    std::atomic<uint64_t> handle;
    std::atomic<Encoder*> encoder;
};

constexpr uint32_t encoder_index_bits = 16;
constexpr uint64_t encoder_index_mask = (1U << encoder_index_bits) - 1;

// Hidden, so that the address is a constant rather than a load. Only the pages in use are ever touched.
[[gnu::visibility("hidden")]] extern EncoderCell encoder_cells[encoder_index_mask + 1];

[[noreturn, gnu::cold]] void refuse_encoder(uint64_t handle);

// Null unless the handle is an open encoder's. Relaxed loads are enough: whoever passes an encoder to another thread
// synchronises with it.
inline Encoder* peek_encoder(uint64_t handle) {
    const EncoderCell& cell = encoder_cells[handle & encoder_index_mask];
    Encoder* encoder = cell.encoder.load(std::memory_order_relaxed);
    return cell.handle.load(std::memory_order_relaxed) == handle && handle != 0 ? encoder : nullptr;
}

// An encoder's cell, which gives it a new handle each time that it is opened.
class EncoderEntry {
public:
    explicit EncoderEntry(Encoder& encoder);
    EncoderEntry(const EncoderEntry&) = delete;
    EncoderEntry& operator=(const EncoderEntry&) = delete;
    ~EncoderEntry();

    uint64_t open();
    void close() const { encoder_cells[index_].handle.store(0, std::memory_order_relaxed); }
    uint64_t handle() const { return encoder_cells[index_].handle.load(std::memory_order_relaxed); }

private:
    uint32_t index_;
    uint64_t serial_;
};

} // namespace pgfx::frontend
