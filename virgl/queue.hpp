// The stream of commands to the host, with the resources, objects and staging memory that it names.
//
// Commands gather in a batch, which a thread of the queue's own hands to the transport. A full batch rolls over unseen.
// Only wait() is safe beside other calls.
#pragma once

#include "virgl/transport/transport.hpp"

#include <polygfx/sdk/driver_thread.hpp>

#include <atomic>
#include <bit>
#include <utility>

namespace pgfx::virgl {

class Queue;

// Owns a host resource, which goes after the commands that are already in the stream.
class Resource {
public:
    Resource() = default;
    // `bytes` is roughly what it takes on the host.
    Resource(Queue& queue, const ResourceDesc& desc, uint64_t bytes);
    Resource(Resource&& other) noexcept { swap(other); }
    Resource& operator=(Resource&& other) noexcept { return swap(other); }
    ~Resource();

    [[nodiscard]] uint32_t id() const { return host_.id; }
    [[nodiscard]] uint32_t kernel_handle() const { return host_.kernel_handle; }
    [[nodiscard]] std::span<std::byte> backing() const { return host_.backing; }

private:
    Resource& swap(Resource& other) noexcept;

    Queue* queue_ = nullptr;
    HostResource host_;
    uint64_t bytes_ = 0;
};

// Owns an object of the host's context. Its id is used again once it is destroyed.
class HostObject {
public:
    HostObject() = default;
    // Takes an id; the caller creates the object.
    HostObject(Queue& queue, ObjectKind kind);
    // Creates the object from the words that follow its id.
    HostObject(Queue& queue, ObjectKind kind, std::span<const uint32_t> words);
    HostObject(HostObject&& other) noexcept { swap(other); }
    HostObject& operator=(HostObject&& other) noexcept { return swap(other); }
    ~HostObject();

    [[nodiscard]] uint32_t id() const { return id_; }

private:
    HostObject& swap(HostObject& other) noexcept;

    Queue* queue_ = nullptr;
    ObjectKind kind_ = ObjectKind::none;
    uint32_t id_ = 0;
};

// Memory that both sides see: a place in the backing of a staging buffer.
struct Staged {
    uint32_t resource = 0;
    uint32_t offset = 0;
    std::byte* bytes = nullptr;

    Staged operator+(uint64_t step) const { return {resource, offset + static_cast<uint32_t>(step), bytes + step}; }
};

struct Counters {
    uint64_t submits = 0;
    uint64_t command_words = 0;
    uint64_t stalls = 0; // Waits for the host in the middle of a frame or a write.
    uint64_t backing_bytes = 0;
    uint64_t live_objects = 0; // With resources.
    uint64_t peak_objects = 0;
};

template <class Value>
constexpr uint32_t to_word(Value value) {
    if constexpr (std::is_same_v<Value, float>) {
        return std::bit_cast<uint32_t>(value);
    } else {
        return static_cast<uint32_t>(value);
    }
}

template <class... Values>
constexpr std::array<uint32_t, sizeof...(Values)> to_words(Values... values) {
    return {to_word(values)...};
}

class Queue {
public:
    static constexpr uint32_t most_command_words = 16384;
    static constexpr uint32_t most_staged_bytes = 4U << 20U;

    // `ring_bytes` is the size of the staging memory. It may be 0 if stage() is never called.
    explicit Queue(std::unique_ptr<Transport> transport, uint32_t ring_bytes = 3 * most_staged_bytes);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    // Adds a command, and gives its argument words to fill in before the next call.
    uint32_t* add(Command command, ObjectKind kind, size_t words) noexcept {
        if (used_ + 1 + words > batch_words - closing_words) {
            send(false);
        }
        uint32_t* header = words_ + used_;
        *header = command_header(command, kind, static_cast<uint32_t>(words));
        used_ += 1 + words;
        return header + 1;
    }

    template <class... Values>
    void emit(Command command, Values... values) noexcept {
        uint32_t* word = add(command, ObjectKind::none, sizeof...(values));
        ((*word++ = to_word(values)), ...);
    }

    void bind(ObjectKind kind, uint32_t id) noexcept { *add(Command::bind_object, kind, 1) = id; }

    // Moves a box between a resource and staging memory, where its rows are `row_bytes` apart.
    void transfer(Direction direction, uint32_t resource, uint32_t level, const Box& box, Staged staged,
                  uint32_t row_bytes = 0) noexcept;

    // At most most_staged_bytes that no unfinished command uses, for the commands added before the next call.
    Staged stage(uint64_t bytes);

    // Sends what has gathered, with a fence, and gives the number to wait for.
    uint64_t submit();
    // The number of the fence that will cover the commands added so far.
    [[nodiscard]] uint64_t pending() const { return sent_ + 1; }
    // False if the time ran out.
    bool wait(uint64_t serial, uint64_t timeout_ns);
    // Waits, and submits first if that is needed.
    void finish(uint64_t serial);
    void finish() { finish(pending()); }
    // Throws if the device is lost.
    void check();

    // Runs `work` on the queue's thread after what has been sent, unless the device is lost. It must not throw.
    template <class Work>
    void then(const Work& work) {
        thread_.post([this, work] {
            if (!lost_) {
                work();
            }
        });
    }
    void drain() { thread_.drain(); }

    std::vector<std::string> take_messages();
    [[nodiscard]] const Transport& transport() const { return *transport_; }

    Counters counters;

private:
    friend class Resource;
    friend class HostObject;

    static constexpr size_t batch_words = 65536;
    static constexpr size_t closing_words = 64; // Room for the proof of life.
    static constexpr size_t batch_count = 8;

    struct Batch {
        std::unique_ptr<uint32_t[]> words;
        std::vector<HostResource> released; // To destroy after it.
    };

    Batch& current_batch() { return batches_[pending() % batch_count]; }
    void send(bool fenced) noexcept;
    void add_proof_of_life() noexcept;
    void run(Batch& batch, size_t words, uint64_t serial, std::optional<uint64_t> staging_end) noexcept;
    void lose(const char* reason, std::string message) noexcept;

    HostResource create(const ResourceDesc& desc);
    void release(const HostResource& resource, uint64_t bytes) noexcept;
    uint32_t take_id();
    void count_new_object();

    std::unique_ptr<Transport> transport_;
    std::array<Batch, batch_count> batches_;
    uint32_t* words_ = nullptr;
    size_t used_ = 0;
    uint64_t released_bytes_ = 0;
    uint64_t sent_ = 0;
    uint64_t last_fence_ = 0;
    uint32_t last_id_ = 0;
    std::vector<uint32_t> free_ids_;

    const uint32_t ring_bytes_;
    HostResource staging_; // The ring, and then the proof of life.
    HostResource witness_;
    uint64_t staging_head_ = 0; // This and the tail count bytes without wrapping.

    std::mutex mutex_; // Guards what the queue's thread reports: from here to the thread.
    std::condition_variable progress_;
    uint64_t taken_ = 0;
    uint64_t finished_ = 0;
    std::atomic<uint64_t> staging_tail_ = 0;
    std::atomic<bool> lost_ = false;
    const char* loss_reason_ = nullptr;
    std::string loss_message_;

    sdk::DriverThread thread_{"polygfx-virgl"};
};

} // namespace pgfx::virgl
