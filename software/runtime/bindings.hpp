// What generated code sees of the bind groups.
#pragma once

#include <polygfx/bindings.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace pgfx::software {

struct ImageView;
struct Sampler;

/// Every buffer is aligned to 64 bytes and followed by this many more that may be read, so that a vector load which
/// starts inside it needs no check of its end.
inline constexpr size_t buffer_padding = 256;

/// One element of one binding.
struct Descriptor {
    std::byte* data = nullptr;        // Uniform and storage buffers, before any dynamic offset.
    uint64_t size = 0;                // At most 2^30.
    const ImageView* image = nullptr; // Textures and texel buffers.
    const Sampler* sampler = nullptr;
};

/// All that a draw or dispatch has bound. It doesn't change while a shader runs.
struct Bindings {
    std::array<const Descriptor*, PGFX_MAX_BIND_GROUPS> groups{};
    std::array<std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS>, PGFX_MAX_BIND_GROUPS> dynamic_offsets{};

    /// Becomes non-zero when the frame's time is up. Shaders then leave their loops.
    const std::atomic<uint32_t>* abort = nullptr;
};

/// Where a binding of a pipeline's layout is found in Bindings. It has no padding, so it can be part of a key.
struct BindingSlot {
    uint32_t group = 0;
    uint32_t first_descriptor = 0;
    uint32_t first_dynamic_offset = 0; // If entry.dynamic.
    uint32_t unused = 0;
    pgfx_layout_entry entry{};
};

/// Every binding of a pipeline's layouts.
using BindingMap = std::vector<BindingSlot>;

} // namespace pgfx::software
