// Growing storage that keeps its memory when it is cleared, which is why a steady frame allocates nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

namespace pgfx::frontend {

// Bytes on a multiple of 16. Unlike a vector it neither initialises them nor, when large, copies them to grow.
class ByteBuffer {
public:
    ByteBuffer() = default;
    ByteBuffer(ByteBuffer&& other) noexcept { swap(other); }
    ByteBuffer& operator=(ByteBuffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~ByteBuffer() { std::free(data_); }

    std::byte* data() const { return data_; }
    size_t size() const { return size_; }
    size_t capacity() const { return capacity_; }
    void clear() { size_ = 0; }

    void reserve_more(size_t bytes) {
        if (bytes <= capacity_ - size_) {
            return;
        }
        const size_t capacity = std::max({size_ + bytes, 2 * capacity_, size_t{256}});
        void* data = std::realloc(data_, capacity);
        if (data == nullptr) {
            throw std::bad_alloc();
        }
        data_ = static_cast<std::byte*>(data);
        capacity_ = capacity;
    }

    // Takes the next bytes, for which there must be room.
    std::byte* advance(size_t bytes) { return data_ + std::exchange(size_, size_ + bytes); }

    void append(const void* source, size_t bytes) {
        if (bytes != 0) {
            reserve_more(bytes);
            std::memcpy(advance(bytes), source, bytes);
        }
    }

    template <class T>
    T& at(size_t offset) const {
        return *reinterpret_cast<T*>(data_ + offset);
    }

    void swap(ByteBuffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

private:
    std::byte* data_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

// After this, adding `count` elements can't fail.
template <class T>
void reserve_more(std::vector<T>& vector, size_t count) {
    if (count > vector.capacity() - vector.size()) {
        vector.reserve(std::max(vector.size() + count, 2 * vector.capacity()));
    }
}

} // namespace pgfx::frontend
