// What buffers must hold after writes, fills and copies, worked out with no help from polygfx. It catches what the
// frontend gets wrong on every backend alike, such as the order of writes or the zeroing of new memory.
#pragma once

#include "journal.hpp"

#include <functional>

namespace random_programs {

class BufferModel {
public:
    // A buffer that is never added, such as one that shaders write, is unknown throughout.
    void add(uint64_t buffer, uint64_t size, const uint8_t* data) {
        buffers_[buffer] = data != nullptr ? Bytes(data, data + size) : Bytes(size);
    }

    void forget_all() { buffers_.clear(); }

    void write(uint64_t buffer, uint64_t offset, std::span<const uint8_t> data) {
        put(buffer, offset, {data.begin(), data.end()}, true);
    }

    void fill(uint64_t buffer, uint64_t offset, uint64_t size, uint32_t value) {
        Bytes bytes(size);
        for (size_t index = 0; index < size; ++index) {
            bytes[index] = static_cast<int16_t>(value >> index % 4 * 8 & 0xFF);
        }
        put(buffer, offset, std::move(bytes), false);
    }

    // For a command whose result the model doesn't know.
    void overwrite(uint64_t buffer, uint64_t offset, uint64_t size) {
        put(buffer, offset, Bytes(size, unknown), false);
    }

    void copy(uint64_t source, uint64_t from, uint64_t destination, uint64_t to, uint64_t size) {
        pending_.push_back({[=, this] { store(destination, to, load(source, from, size)); }, false});
    }

    void begin_frame() { in_frame_ = true; }

    void end_frame(bool cancelled) {
        for (const Pending& pending : pending_) {
            if (!cancelled || pending.is_write) {
                pending.apply();
            }
        }
        pending_.clear();
        in_frame_ = false;
    }

    void check(uint64_t buffer, uint64_t offset, std::span<const uint8_t> found) const {
        const Bytes known = load(buffer, offset, found.size());
        std::vector<uint8_t> expected(found.begin(), found.end());
        for (size_t index = 0; index < known.size(); ++index) {
            expected[index] = known[index] == unknown ? found[index] : known[index];
        }
        require_same_bytes(expected, found, "a buffer differs from the model");
    }

private:
    using Bytes = std::vector<int16_t>;
    static constexpr int16_t unknown = -1;

    struct Pending {
        std::function<void()> apply;
        bool is_write;
    };

    [[nodiscard]] Bytes load(uint64_t buffer, uint64_t offset, uint64_t size) const {
        const auto found = buffers_.find(buffer);
        return found == buffers_.end() ? Bytes(size, unknown)
                                       : Bytes(found->second.data() + offset, found->second.data() + offset + size);
    }

    void store(uint64_t buffer, uint64_t offset, const Bytes& bytes) {
        if (const auto found = buffers_.find(buffer); found != buffers_.end()) {
            std::copy(bytes.begin(), bytes.end(), found->second.data() + offset);
        }
    }

    void put(uint64_t buffer, uint64_t offset, Bytes bytes, bool is_write) {
        if (in_frame_) {
            pending_.push_back({[=, this, bytes = std::move(bytes)] { store(buffer, offset, bytes); }, is_write});
        } else {
            store(buffer, offset, bytes);
        }
    }

    std::map<uint64_t, Bytes> buffers_;
    std::vector<Pending> pending_;
    bool in_frame_ = false;
};

} // namespace random_programs
