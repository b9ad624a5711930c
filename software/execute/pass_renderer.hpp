#pragma once

#include "geometry/geometry_worker.hpp"
#include "runtime/thread_pool.hpp"

namespace pgfx::software {

/// Draws one render pass at a time, on all the workers: first the geometry, in batches, and then the tiles. A pass with
/// more geometry than fits the budget is drawn in parts.
class PassRenderer {
public:
    PassRenderer(ThreadPool& pool, const Kernels& kernels, const Arena& states, const std::atomic<uint32_t>& abort);

    /// The attachments must stay as they are until end().
    void begin(std::span<const Attachment> attachments, uint32_t width, uint32_t height, uint32_t samples);

    /// The draw must stay as it is until flush() or end().
    void add_draw(const Draw& draw, uint32_t index_count, uint32_t instance_count);

    void flush() { render(false); }
    void end() { render(true); }

    /// Since the device opened: how often a pass had to store its tiles early, and the most that the bins have held.
    uint64_t early_parts() const { return early_parts_; }
    uint64_t peak_geometry_bytes() const { return peak_geometry_bytes_; }

private:
    struct Worker {
        Worker(const Kernels& kernels, Arena& arena, Bins& bins);

        GeometryWorker geometry;
        Tile tile;
        std::vector<const Segment*> segments;
    };

    void add_item(const WorkItem& item, uint32_t cost);
    void close_batch();
    void render(bool last);
    uint32_t shade_geometry(uint32_t first_batch);
    void render_tiles(bool last);
    void render_tile(Worker& worker, uint32_t tile, bool last);
    bool aborted() const { return abort_.load(std::memory_order_relaxed) != 0; }

    ThreadPool& pool_;
    const Kernels& kernels_;
    const Arena& states_;
    const std::atomic<uint32_t>& abort_;
    const size_t budget_;
    Arena arena_;
    Bins bins_;
    std::vector<std::unique_ptr<Worker>> workers_;

    std::span<const Attachment> attachments_;
    uint32_t width_ = 0;
    uint32_t height_ = 0;
    uint32_t samples_ = 1;
    std::vector<uint8_t> visited_;

    std::vector<WorkItem> items_;
    std::vector<uint32_t> batch_starts_; // With the end of the last closed batch.
    uint32_t open_batch_cost_ = 0;
    size_t batch_bytes_ = 0; // The most that one batch of this pass can take from the arena.

    std::atomic<uint64_t> early_parts_{0};
    std::atomic<uint64_t> peak_geometry_bytes_{0};
};

} // namespace pgfx::software
