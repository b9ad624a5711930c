// The commands of a pass or bundle before they join a frame, and the cap on them.
#pragma once

#include "core/byte_buffer.hpp"

#include <polygfx/commands.h>

#include <atomic>
#include <span>

namespace pgfx::frontend {

template <class Command>
inline constexpr pgfx_opcode opcode_of = PGFX_OP_NONE;

#define PGFX_OPCODE_OF(upper, value, lower)                                                                            \
    template <>                                                                                                        \
    inline constexpr pgfx_opcode opcode_of<pgfx_cmd_##lower> = PGFX_OP_##upper;
PGFX_COMMANDS(PGFX_OPCODE_OF)
#undef PGFX_OPCODE_OF

// Fills in a command's header.
template <class Command>
constexpr Command stamped(Command command) {
    static_assert(opcode_of<Command> != PGFX_OP_NONE && sizeof(Command) % 8 == 0);
    command.header = {opcode_of<Command>, sizeof(Command)};
    return command;
}

template <class Commands>
std::span<const std::byte> bytes_of(const Commands& commands) {
    return std::as_bytes(std::span(&commands, 1));
}

// How every command that has a scope begins.
struct ScopedCommand {
    pgfx_command header;
    pgfx_scope scope;
};

// The most that an upload of this size takes, with its padding.
constexpr uint64_t upload_room(uint64_t size) {
    return size + 15;
}

// Takes the next `size` bytes from a multiple of 16. There must be room for them.
inline pgfx_upload add_upload(ByteBuffer& uploads, uint64_t size) {
    const size_t padding = -uploads.size() % 16;
    std::memset(uploads.advance(padding + size), 0, padding);
    return {uploads.size() - size, size};
}

// Likewise for a text and its zero byte.
inline pgfx_upload add_text(ByteBuffer& uploads, const char* text, size_t length) {
    const uint64_t offset = add_upload(uploads, length + 1).offset;
    std::memcpy(uploads.data() + offset, text, length + 1);
    return {offset, length};
}

// What is left of `frame_bytes`. A pass spends from it without the device's lock, while other threads write.
class Budget {
public:
    void reset(uint64_t cap) {
        cap_ = cap;
        left_.store(static_cast<int64_t>(cap), std::memory_order_relaxed);
    }

    uint64_t cap() const { return cap_; }
    uint64_t left() const { return std::max<int64_t>(left_.load(std::memory_order_relaxed), 0); }
    void require(uint64_t bytes) const;
    void spend(uint64_t bytes) { left_.fetch_sub(static_cast<int64_t>(bytes), std::memory_order_relaxed); }
    void refund(uint64_t bytes) { left_.fetch_add(static_cast<int64_t>(bytes), std::memory_order_relaxed); }

private:
    uint64_t cap_ = 0;
    std::atomic<int64_t> left_{0};
};

// What commands amount to, for the statistics.
struct Work {
    Work& operator+=(const Work& other) {
        passes += other.passes;
        draws += other.draws;
        triangles += other.triangles;
        dispatches += other.dispatches;
        return *this;
    }

    uint64_t passes = 0;
    uint64_t draws = 0;
    uint64_t triangles = 0;
    uint64_t dispatches = 0;
};

struct Recording {
    void clear() {
        work = {};
        commands.clear();
        uploads.clear();
        names.clear();
        scopes.clear();
    }

    // Copies the commands and uploads to the end of others, which have room, and whose uses reach to `first_use`.
    void copy_to(ByteBuffer& their_commands, ByteBuffer& their_uploads, uint32_t first_use) const;

    ByteBuffer commands;
    Work work;
    ByteBuffer uploads;

    // Where the commands lie that point to an upload or to uses, so that a copy need not read every draw.
    std::vector<size_t> names;
    std::vector<size_t> scopes;
};

} // namespace pgfx::frontend
