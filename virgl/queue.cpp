#include "virgl/queue.hpp"

#include <polygfx/sdk/regions.hpp>

#include <algorithm>
#include <cstring>

namespace pgfx::virgl {
namespace {

constexpr uint32_t staging_alignment = 16;

// Destroyed resources wait for the open batch, so it is sent once they add up.
constexpr size_t most_released = 256;
constexpr uint64_t most_released_bytes = 32U << 20U;

} // namespace

Resource::Resource(Queue& queue, const ResourceDesc& desc, uint64_t bytes)
    : queue_(&queue), host_(queue.create(desc)), bytes_(bytes) {}

Resource::~Resource() {
    if (queue_ != nullptr) {
        queue_->release(host_, bytes_);
    }
}

Resource& Resource::swap(Resource& other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(host_, other.host_);
    std::swap(bytes_, other.bytes_);
    return *this;
}

HostObject::HostObject(Queue& queue, ObjectKind kind) : queue_(&queue), kind_(kind), id_(queue.take_id()) {}

HostObject::HostObject(Queue& queue, ObjectKind kind, std::span<const uint32_t> words) : HostObject(queue, kind) {
    uint32_t* arguments = queue.add(Command::create_object, kind, 1 + words.size());
    arguments[0] = id_;
    std::ranges::copy(words, arguments + 1);
}

HostObject::~HostObject() {
    if (queue_ != nullptr) {
        *queue_->add(Command::destroy_object, kind_, 1) = id_;
        queue_->free_ids_.push_back(id_);
        --queue_->counters.live_objects;
    }
}

HostObject& HostObject::swap(HostObject& other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(kind_, other.kind_);
    std::swap(id_, other.id_);
    return *this;
}

Queue::Queue(std::unique_ptr<Transport> transport, uint32_t ring_bytes)
    : transport_(std::move(transport)), ring_bytes_(ring_bytes) {
    for (Batch& batch : batches_) {
        batch.words = std::make_unique_for_overwrite<uint32_t[]>(batch_words);
        batch.released.reserve(most_released);
    }
    words_ = current_batch().words.get();
    staging_ = create({.bind = bind::staging, .width = ring_bytes_ + staging_alignment});
    try {
        witness_ = create({.bind = bind::vertex_buffer, .width = 8});
    } catch (...) {
        transport_->destroy_resource(staging_);
        throw;
    }
}

Queue::~Queue() {
    release(witness_, 0);
    release(staging_, 0);
    used_ = 0; // Nobody is left to see what these commands would do.
    send(false);
}

void Queue::transfer(Direction direction, uint32_t resource, uint32_t level, const Box& box, Staged staged,
                     uint32_t row_bytes) noexcept {
    emit(Command::copy_transfer, resource, level, 0, row_bytes, 0, box.x, box.y, box.z, box.width, box.height,
         box.depth, staged.resource, staged.offset, direction);
}

Staged Queue::stage(uint64_t bytes) {
    bytes = sdk::align_up(bytes, staging_alignment);
    const bool wraps = staging_head_ % ring_bytes_ + bytes > ring_bytes_;
    const uint64_t start = wraps ? sdk::align_up(staging_head_, ring_bytes_) : staging_head_;
    const auto has_room = [&] { return start + bytes - staging_tail_ <= ring_bytes_; };
    if (!has_room()) {
        ++counters.stalls;
        submit();
        std::unique_lock lock(mutex_);
        progress_.wait(lock, [&] { return has_room() || lost_; });
    }
    check();
    staging_head_ = start + bytes;
    return Staged{staging_.id, 0, staging_.backing.data()} + start % ring_bytes_;
}

uint64_t Queue::submit() {
    check();
    send(true);
    return sent_;
}

bool Queue::wait(uint64_t serial, uint64_t timeout_ns) {
    std::unique_lock lock(mutex_);
    const auto is_over = [&] { return finished_ >= serial || lost_; };
    if (timeout_ns > INT64_MAX / 2) {
        progress_.wait(lock, is_over);
    } else if (timeout_ns != 0) {
        progress_.wait_for(lock, std::chrono::nanoseconds(timeout_ns), is_over);
    }
    if (finished_ >= serial) {
        return true;
    }
    lock.unlock();
    check();
    return false;
}

void Queue::finish(uint64_t serial) {
    if (serial > last_fence_) {
        submit();
    }
    wait(serial, PGFX_FOREVER);
}

void Queue::check() {
    if (lost_) {
        lose_device(loss_reason_, loss_message_);
    }
}

std::vector<std::string> Queue::take_messages() {
    return thread_.call([this] { return transport_->take_messages(); });
}

void Queue::send(bool fenced) noexcept {
    if (fenced) {
        add_proof_of_life();
        last_fence_ = pending();
    }
    counters.submits += used_ != 0 ? 1 : 0;
    counters.command_words += used_;
    const auto staging_end = fenced ? std::optional(staging_head_) : std::nullopt;
    thread_.post([this, batch = &current_batch(), words = used_, serial = pending(), staging_end] {
        run(*batch, words, serial, staging_end);
    });
    ++sent_;
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [this] { return pending() - taken_ <= batch_count; });
    words_ = current_batch().words.get();
    used_ = 0;
    released_bytes_ = 0;
}

// A host that meets a bad command or shader still signals fences, but it drops every later draw and copy. So a fenced
// batch ends by copying its own number, and reading the copy back.
void Queue::add_proof_of_life() noexcept {
    const auto close_with = [this](Command command, std::span<const uint32_t> arguments) {
        words_[used_++] = command_header(command, ObjectKind::none, static_cast<uint32_t>(arguments.size()));
        std::ranges::copy(arguments, words_ + used_);
        used_ += arguments.size();
    };
    const uint32_t witness = witness_.id;
    close_with(Command::inline_write, to_words(witness, 0, 0, 0, 0, 0, 0, 0, 4, 1, 1, pending()));
    close_with(Command::copy_region, to_words(witness, 0, 4, 0, 0, witness, 0, 0, 0, 0, 4, 1, 1));
    close_with(Command::copy_transfer,
               to_words(witness, 0, 0, 0, 0, 4, 0, 0, 4, 1, 1, staging_.id, ring_bytes_, Direction::from_host));
}

// On the queue's thread. A batch has a fence if it has a `staging_end`.
void Queue::run(Batch& batch, size_t words, uint64_t serial, std::optional<uint64_t> staging_end) noexcept {
    try {
        if (!lost_ && words != 0) {
            transport_->submit({batch.words.get(), words}, staging_end.has_value());
        }
        if (const uint32_t proof = to_word(serial);
            !lost_ && staging_end && std::memcmp(&staging_.backing[ring_bytes_], &proof, sizeof proof) != 0) {
            lose_device("context_killed", "the VirGL host refused a command or a shader, and has stopped drawing");
        }
    } catch (const sdk::Error& error) {
        lose(error.reason(), error.what());
    } catch (const std::exception& error) {
        lose("out_of_memory", error.what());
    }
    for (const HostResource& resource : batch.released) {
        transport_->destroy_resource(resource);
    }
    batch.released.clear();

    const std::lock_guard lock(mutex_);
    taken_ = serial;
    if (staging_end && !lost_) {
        finished_ = serial;
        staging_tail_ = *staging_end;
    }
    progress_.notify_all();
}

// On the queue's thread. The first cause is kept.
void Queue::lose(const char* reason, std::string message) noexcept {
    if (lost_) {
        return;
    }
    for (const std::string& complaint : transport_->take_messages()) {
        message += "; " + complaint.substr(0, complaint.find_last_not_of('\n') + 1);
    }
    const std::lock_guard lock(mutex_);
    loss_reason_ = reason;
    loss_message_ = std::move(message);
    lost_ = true;
    progress_.notify_all();
}

HostResource Queue::create(const ResourceDesc& desc) {
    const HostResource resource = thread_.call([&] {
        check();
        try {
            return transport_->create_resource(desc);
        } catch (const sdk::Error& error) {
            if (error.result() == PGFX_ERROR_DEVICE_LOST) {
                lose(error.reason(), error.what());
            }
            throw;
        }
    });
    counters.backing_bytes += resource.backing.size();
    count_new_object();
    return resource;
}

void Queue::release(const HostResource& resource, uint64_t bytes) noexcept {
    counters.backing_bytes -= resource.backing.size();
    --counters.live_objects;
    current_batch().released.push_back(resource);
    released_bytes_ += bytes;
    if (current_batch().released.size() == most_released || released_bytes_ > most_released_bytes) {
        send(false);
    }
}

uint32_t Queue::take_id() {
    if (free_ids_.empty()) {
        free_ids_.reserve(std::bit_ceil(last_id_ + 1)); // Giving an id back must not fail.
        free_ids_.push_back(++last_id_);
    }
    const uint32_t id = free_ids_.back();
    free_ids_.pop_back();
    count_new_object();
    return id;
}

void Queue::count_new_object() {
    counters.peak_objects = std::max(counters.peak_objects, ++counters.live_objects);
}

} // namespace pgfx::virgl
