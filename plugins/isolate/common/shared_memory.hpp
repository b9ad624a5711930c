// Memory that both processes map. Its size is sealed and its pages are reserved, so touching it never raises SIGBUS.
#pragma once

#include "common/descriptor.hpp"

#include <span>

namespace pgfx::isolate {

class SharedMemory {
public:
    SharedMemory() = default;
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory() { release(); }

    std::span<std::byte> bytes() const { return bytes_; }

    // In the layer. Starts again with new memory if there is too little, or far too much. Throws sdk::Error.
    void reserve(uint64_t size);
    // The file, if the child has yet to be sent it.
    Descriptor take_new_file() { return std::exchange(new_file_, {}); }

    // In the child. Throws sdk::Error, and then has no memory.
    void map(const Descriptor& file);

    void release();

private:
    std::span<std::byte> bytes_;
    Descriptor new_file_;
};

} // namespace pgfx::isolate
