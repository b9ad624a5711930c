#include "device/directory.hpp"

#include "core/errors.hpp"
#include "core/object_table.hpp"

#include <pthread.h>

#include <chrono>
#include <mutex>
#include <thread>

namespace pgfx::frontend {

constinit EncoderCell encoder_cells[encoder_index_mask + 1];

namespace {

struct alignas(64) DeviceCell {
    std::atomic<uint64_t> handle;
    std::atomic<uint64_t> visitors; // In the low half, all of them. In the high half, those who are past the gate.
    std::atomic<bool> gate_closed;
    Device* device = nullptr;
    uint64_t serial = 0;
    uint32_t spent_generations = 0;
    bool taken = false;
    std::atomic<bool> inherited;
};

struct SpareEncoderCell {
    uint64_t serial;
    uint32_t next; // Plus one, as is `first_spare`.
};

// Nothing here has a destructor, so handles can be used, and refused, until the very end of the process.
struct Directory {
    std::mutex mutex; // For taking and giving back cells.
    DeviceCell devices[1U << device_bits];
    SpareEncoderCell spares[encoder_index_mask + 1] = {};
    uint32_t first_spare = 0;
    uint32_t encoder_count = 0;
    bool watches_fork = false;
};

constinit Directory directory;
constinit thread_local const DeviceVisit* innermost_visit = nullptr;

// The child has none of the backends' threads, and locks may be held for ever. Its copies are abandoned untouched.
void abandon_after_fork() {
    for (DeviceCell& cell : directory.devices) {
        if (cell.taken) {
            cell.inherited.store(true);
            cell.handle.store(0);
        }
    }
    for (uint32_t index = 0; index < directory.encoder_count; ++index) {
        encoder_cells[index].handle.store(0);
    }
    directory.mutex.unlock();
}

void watch_fork() {
    if (directory.watches_fork) {
        return;
    }
    if (pthread_atfork([] { directory.mutex.lock(); }, [] { directory.mutex.unlock(); }, abandon_after_fork) != 0) {
        throw std::bad_alloc();
    }
    directory.watches_fork = true;
}

constexpr uint64_t one_visitor = 1;
constexpr uint64_t one_past_gate = uint64_t{1} << 32;

// Closing and switching are rare, and polling for them spares every other call a wake-up.
template <class Condition>
void sleep_until(const Condition& condition) {
    while (!condition()) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

// The visitor counts as past the gate, and steps back for as long as that is closed.
void wait_at_gate(DeviceCell& cell) {
    while (cell.gate_closed.load()) {
        cell.visitors.fetch_sub(one_past_gate);
        sleep_until([&] { return !cell.gate_closed.load(); });
        cell.visitors.fetch_add(one_past_gate);
    }
}

[[noreturn]] void refuse_device(const DeviceCell& cell) {
    if (cell.inherited.load()) {
        refuse(ErrorId::device_inherited, "the device was opened before fork; the child must open its own");
    }
    refuse(ErrorId::stale_handle, "the device has been closed");
}

uint32_t take_device_cell() {
    const std::lock_guard lock(directory.mutex);
    watch_fork();
    for (uint32_t index = 0; index < std::size(directory.devices); ++index) {
        DeviceCell& cell = directory.devices[index];
        // A cell is retired when half of its numbers are spent, so that every device has plenty.
        const bool spent = cell.spent_generations > last_generation / 2 || cell.serial >> (device_shift - 1) != 0;
        if (!cell.taken && !spent) {
            cell.taken = true;
            return index;
        }
    }
    refuse(ErrorId::out_of_memory, "all {} slots for a device are taken", std::size(directory.devices));
}

} // namespace

DeviceEntry::DeviceEntry() : index_(take_device_cell()) {}

DeviceEntry::~DeviceEntry() {
    const std::lock_guard lock(directory.mutex);
    directory.devices[index_].taken = false;
}

uint32_t DeviceEntry::spent_generations() const {
    return directory.devices[index_].spent_generations;
}

void DeviceEntry::spend_generations(uint32_t highest) const {
    const std::lock_guard lock(directory.mutex);
    directory.devices[index_].spent_generations = highest;
}

uint64_t DeviceEntry::new_handle(Kind kind) const {
    return serial_handle(kind, index_, ++directory.devices[index_].serial);
}

void DeviceEntry::publish(Device& device, uint64_t handle) const {
    DeviceCell& cell = directory.devices[index_];
    cell.device = &device;
    cell.handle.store(handle);
}

Device* withdraw_device(uint64_t handle) {
    require_kind(handle, Kind::device);
    DeviceCell& cell = directory.devices[device_of(handle)];
    if (cell.handle.load() == handle && DeviceVisit::in_progress(device_of(handle))) {
        refuse(ErrorId::in_callback, "a device can't be closed from one of its own callbacks");
    }
    if (!cell.handle.compare_exchange_strong(handle, 0)) {
        refuse_device(cell);
    }
    sleep_until([&] { return cell.visitors.load() == 0; });
    return cell.device;
}

// A nested visit is already past the gate.
DeviceVisit::DeviceVisit(uint64_t handle, Kind kind)
    : index_(device_of(handle)), nested_(in_progress(index_)), outer_(innermost_visit) {
    if (kind == Kind::device && kind_of(handle) == Kind::owner) {
        owner = handle;
    } else {
        require_kind(handle, kind);
    }
    DeviceCell& cell = directory.devices[index_];
    const uint64_t weight = nested_ ? one_visitor : one_visitor + one_past_gate;
    cell.visitors.fetch_add(weight);
    const uint64_t open = cell.handle.load();
    if (open == 0 || (kind_of(handle) == Kind::device && open != handle)) {
        cell.visitors.fetch_sub(weight);
        refuse_device(cell);
    }
    if (!nested_) {
        wait_at_gate(cell);
    }
    device_ = cell.device;
    innermost_visit = this;
}

DeviceVisit::~DeviceVisit() {
    innermost_visit = outer_;
    directory.devices[index_].visitors.fetch_sub(nested_ ? one_visitor : one_visitor + one_past_gate);
}

DeviceVisit::Exclusive::Exclusive(const DeviceVisit& visit) : index_(visit.index_) {
    DeviceCell& cell = directory.devices[index_];
    while (cell.gate_closed.exchange(true)) {
        wait_at_gate(cell);
    }
    sleep_until([&] { return cell.visitors.load() / one_past_gate == 1; });
}

DeviceVisit::Exclusive::~Exclusive() {
    directory.devices[index_].gate_closed.store(false);
}

uint64_t DeviceVisit::caller() {
    return innermost_visit->owner;
}

bool DeviceVisit::in_progress(uint32_t index) {
    const DeviceVisit* visit = innermost_visit;
    while (visit != nullptr && visit->index_ != index) {
        visit = visit->outer_;
    }
    return visit != nullptr;
}

void refuse_encoder(uint64_t handle) {
    require_kind(handle, Kind::encoder);
    refuse(ErrorId::stale_handle, "the pass or bundle is no longer open");
}

EncoderEntry::EncoderEntry(Encoder& encoder) {
    const std::lock_guard lock(directory.mutex);
    if (directory.first_spare != 0) {
        index_ = directory.first_spare - 1;
        directory.first_spare = directory.spares[index_].next;
    } else if (directory.encoder_count <= encoder_index_mask) {
        index_ = directory.encoder_count++;
    } else {
        refuse(ErrorId::out_of_memory, "all {} slots for an open pass or bundle are taken", directory.encoder_count);
    }
    serial_ = directory.spares[index_].serial;
    encoder_cells[index_].encoder.store(&encoder, std::memory_order_relaxed);
}

EncoderEntry::~EncoderEntry() {
    close();
    const std::lock_guard lock(directory.mutex);
    const bool half_spent = serial_ >> (kind_shift - encoder_index_bits - 1) != 0;
    if (!half_spent) {
        directory.spares[index_] = {serial_, std::exchange(directory.first_spare, index_ + 1)};
    }
}

uint64_t EncoderEntry::open() {
    const uint64_t handle = serial_handle(Kind::encoder, 0, ++serial_ << encoder_index_bits | index_);
    encoder_cells[index_].handle.store(handle, std::memory_order_relaxed);
    return handle;
}

} // namespace pgfx::frontend
