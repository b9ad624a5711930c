#pragma once

#include <cstddef>
#include <memory>

namespace pgfx::software {

/// Memory that starts as zeros, aligned to 64 bytes. Where there is much, pages are taken only when first written.
class ZeroedMemory {
public:
    ZeroedMemory() = default;

    /// `dense` says that all of it will be used, so that huge pages are worth having. Throws std::bad_alloc.
    explicit ZeroedMemory(size_t bytes, bool dense = true);

    std::byte* data() const { return data_; }

private:
    std::shared_ptr<void> allocation_;
    std::byte* data_ = nullptr;
};

} // namespace pgfx::software
