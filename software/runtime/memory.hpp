#pragma once

#include <cstddef>

namespace pgfx::software {

/// Owned bytes, aligned to 64, whose first contents are unspecified. A large block takes memory only as it is touched.
class Memory {
public:
    Memory() = default;

    /// Throws std::bad_alloc.
    explicit Memory(size_t size);

    /// The same, full of zeros.
    static Memory zeroed(size_t size);

    Memory(Memory&& other) noexcept;
    Memory& operator=(Memory&& other) noexcept;
    ~Memory();

    std::byte* data() const { return data_; }
    size_t size() const { return size_; }

    template <class T>
    T* as() const {
        return reinterpret_cast<T*>(data_);
    }

    /// Makes it at least this large. Growing forgets the contents.
    void reserve(size_t size) {
        if (size > size_) {
            *this = Memory(size);
        }
    }

private:
    std::byte* data_ = nullptr;
    size_t size_ = 0;
};

/// LLVM may end the process when an allocation fails. This throws std::bad_alloc unless a compile has room to start,
/// and `more_bytes` besides.
void require_compiler_headroom(size_t more_bytes);

} // namespace pgfx::software
