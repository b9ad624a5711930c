#pragma once

#include "raster/draw_state.hpp"
#include "texture/texture.hpp"

#include <algorithm>
#include <span>

namespace pgfx::software {

inline constexpr uint32_t max_samples = 4;
inline constexpr uint32_t max_texel_words = 4;

// Where things lie among a tile's planes.
inline constexpr uint32_t first_depth_plane = 0;
inline constexpr uint32_t first_stencil_plane = first_depth_plane + max_samples;
inline constexpr uint32_t first_resolve_plane = first_stencil_plane + max_samples;
inline constexpr uint32_t first_color_plane = first_resolve_plane + max_texel_words;
inline constexpr uint32_t plane_count = first_color_plane + PGFX_MAX_COLOR_TARGETS * max_texel_words * max_samples;

/// One aspect of one of a pass's attachments.
struct Attachment {
    std::array<Plane, max_samples> samples;
    Plane resolve;
    ResolveRoutine resolve_routine = nullptr;
    std::array<uint32_t, max_texel_words> clear{};
    uint32_t first_plane = 0;
    uint32_t words = 1;
    bool clears = false;
    bool stores = false;
    bool read_only = false;
};

/// One visit to one tile. A pass that is drawn in parts visits it more than once.
struct TileJob {
    std::span<const Attachment> attachments;
    uint32_t samples;
    uint32_t x; // In pixels, as is the size of the part that lies in the target.
    uint32_t y;
    uint32_t width;
    uint32_t height;
    bool first_visit;
    bool last_visit;
    std::span<const Segment* const> segments;
    const std::byte* geometry;
    const std::byte* states;
    const std::atomic<uint32_t>* abort;
};

template <size_t Capacity>
struct FragmentList {
    static constexpr size_t padding = 32;

    alignas(64) std::array<uint32_t, Capacity + padding> places;
    alignas(64) std::array<uint32_t, Capacity + padding> ids;
};

/// A worker's memory for the tile that it is on. Most of it is touched only if a pass needs it.
struct Tile {
    /// A pass without a depth attachment may still test these planes, and only a negative depth could fail there.
    Tile() {
        visible.fill(0);
        std::fill_n(plane(first_depth_plane), max_samples * plane_words, 0);
    }

    /// When the table is full, whatever is waiting is shaded and the table starts again.
    static constexpr uint32_t max_primitives = 4096;

    /// At worst each sample of each pixel shows another primitive.
    static constexpr uint32_t max_fragments = tile_pixels * max_samples;

    uint32_t* plane(uint32_t index) { return &planes[index * plane_words]; }

    /// The id of the deferred primitive that shows in each sample. All zero between uses.
    alignas(64) std::array<uint32_t, max_samples * plane_words> visible;

    std::array<Primitive, max_primitives> primitives;
    std::array<const DrawState*, max_primitives> deferred_states;
    std::array<uint32_t, max_primitives + 1> state_starts;
    FragmentList<max_fragments> quads;
    FragmentList<max_fragments> pixels;
    FragmentList<max_fragments> sorted;
    alignas(64) std::array<uint32_t, plane_count * plane_words> planes;
};

} // namespace pgfx::software
