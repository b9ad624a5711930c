#include "execute/pass_renderer.hpp"

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/error.hpp>

#include <algorithm>

namespace pgfx::software {
namespace {

// Work is counted in triangles.
constexpr uint32_t batch_cost = GeometryWorker::max_item_primitives;
constexpr uint32_t instance_cost = 16;

constexpr size_t max_items = 65536;

constexpr size_t mebibyte = size_t{1} << 20;

// No batch starts once the arena holds the budget. The rest of the arena is only addresses, for the batches that are
// running by then, and no more run at once than it has room for if each takes the most that it can.
size_t geometry_budget(uint32_t workers) {
    return std::clamp<size_t>(4 * size_t{workers}, 32, 256) * mebibyte;
}

// A triangle has 3 vertices and a copy for its id. Six planes cut 12 more, and the 9 corners left are projected.
constexpr size_t most_batch_bytes(size_t triangles, size_t vertex_bytes) {
    constexpr size_t most_vertices = 26; // One is for the ends of chunks.
    return triangles * most_vertices * vertex_bytes + Binner::most_batch_bytes;
}

// Every location, and room for the distances, the point's size and coordinates, and the primitive's id.
constexpr size_t widest_vertex = sizeof(Vertex) + size_t{16} * (sdk::maximum_limits().varying_locations + 3);
constexpr size_t largest_batch = most_batch_bytes(batch_cost, widest_vertex);

// Offsets in it have 32 bits, and under `ulimit -v` it leaves three quarters to the program if it can.
Arena make_arena(uint32_t workers) {
    const size_t budget = geometry_budget(workers);
    const size_t most = std::min<uint64_t>({budget + workers * largest_batch, 4095 * mebibyte, usable_addresses() / 4});
    const size_t capacity = std::max(most, budget + largest_batch);
    try {
        return Arena(capacity);
    } catch (const std::bad_alloc&) {
        throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "no_addresses",
                         "the process can't map the " + std::to_string(capacity / mebibyte) +
                             " MiB of addresses that geometry needs; raise `ulimit -v`");
    }
}

// A patch's levels aren't known until it is shaded, so it is taken to have the highest. A point or a line copies a
// vertex for each of its corners, and a primitive id takes a copy too.
uint32_t patches_per_batch(const GeometryState& geometry) {
    const bool copies = geometry.rasterized != PrimitiveKind::triangle || geometry.primitive_id_word;
    const size_t patch_bytes = size_t{Tessellator::max_points} * geometry.varyings.vertex_bytes() * (copies ? 6 : 1);
    return static_cast<uint32_t>(std::clamp<size_t>(2 * mebibyte / patch_bytes, 1, GeometryWorker::max_item_patches));
}

} // namespace

PassRenderer::Worker::Worker(const Kernels& kernels, Arena& arena, Bins& bins) : geometry(kernels, arena, bins) {
    segments.reserve(4096);
}

PassRenderer::PassRenderer(ThreadPool& pool, const Kernels& kernels, const Arena& states,
                           const std::atomic<uint32_t>& abort)
    : pool_(pool), kernels_(kernels), states_(states), abort_(abort), budget_(geometry_budget(pool.size())),
      arena_(make_arena(pool.size())), batch_starts_{0} {
    for (uint32_t worker = 0; worker < pool.size(); ++worker) {
        workers_.push_back(std::make_unique<Worker>(kernels, arena_, bins_));
    }
}

void PassRenderer::begin(std::span<const Attachment> attachments, uint32_t width, uint32_t height, uint32_t samples) {
    attachments_ = attachments;
    width_ = width;
    height_ = height;
    samples_ = samples;
    batch_bytes_ = Binner::most_batch_bytes;
    bins_.reset(width, height);
    visited_.assign(bins_.tile_count(), 0);
    for (const auto& worker : workers_) {
        worker->geometry.begin_pass();
    }
}

void PassRenderer::add_draw(const Draw& draw, uint32_t index_count, uint32_t instance_count) {
    const uint32_t primitives = primitive_count(*draw.geometry, index_count);
    const uint32_t longest = draw.geometry->tessellation ? patches_per_batch(*draw.geometry) : batch_cost;
    const uint32_t unit = draw.geometry->tessellation ? batch_cost / longest : 1;
    const uint32_t first_instance = draw.inputs.base_instance;
    if (primitives == 0) {
        return;
    }
    // A patch of the highest levels has as many triangles as a batch.
    const size_t triangles = size_t{batch_cost} * (draw.geometry->tessellation ? longest : 1);
    batch_bytes_ = std::max(batch_bytes_, most_batch_bytes(triangles, draw.geometry->varyings.vertex_bytes()));
    if (primitives <= longest) {
        const uint32_t cost = primitives * unit + instance_cost;
        const uint32_t together = instance_count == 1 ? 1 : std::max(batch_cost / cost, 1U);
        for (uint64_t done = 0; done < instance_count && !aborted(); done += together) {
            const auto count = static_cast<uint32_t>(std::min<uint64_t>(together, instance_count - done));
            add_item({&draw, {.count = primitives}, first_instance + static_cast<uint32_t>(done), count}, cost * count);
        }
        return;
    }
    for (uint32_t done = 0; done < instance_count && !aborted(); ++done) {
        for (PrimitiveRange range{.count = longest}; range.count != 0 && !aborted();) {
            add_item({&draw, range, first_instance + done, 1}, range.count * unit);
            range = next_range(draw, range, std::min(longest, primitives - range.first - range.count));
        }
    }
}

void PassRenderer::add_item(const WorkItem& item, uint32_t cost) {
    if (open_batch_cost_ + cost > batch_cost) {
        close_batch();
    }
    items_.push_back(item);
    open_batch_cost_ += cost;
    if (items_.size() == max_items) {
        flush();
    }
}

void PassRenderer::close_batch() {
    if (open_batch_cost_ != 0) {
        batch_starts_.push_back(static_cast<uint32_t>(items_.size()));
        open_batch_cost_ = 0;
    }
}

void PassRenderer::render(bool last) {
    close_batch();
    const size_t batch_count = batch_starts_.size() - 1;
    uint32_t done = 0;
    do {
        done = shade_geometry(done);
        render_tiles(last && done == batch_count);
    } while (done < batch_count && !aborted());
    items_.clear();
    batch_starts_.resize(1);
}

// Gives the first batch that it left for the next part.
uint32_t PassRenderer::shade_geometry(uint32_t first_batch) {
    const auto batch_count = static_cast<uint32_t>(batch_starts_.size() - 1);
    std::atomic<uint32_t> next{first_batch};
    const size_t places = std::max<size_t>((arena_.capacity() - budget_) / batch_bytes_, 1);
    std::atomic<uint32_t> entered{0};
    const auto work = [&](uint32_t worker) {
        if (entered.fetch_add(1, std::memory_order_relaxed) >= places) {
            return;
        }
        while (arena_.used() < budget_ && !aborted()) {
            const uint32_t batch = next.fetch_add(1, std::memory_order_relaxed);
            if (batch >= batch_count) {
                break;
            }
            workers_[worker]->geometry.run_batch(
                batch, {&items_[batch_starts_[batch]], batch_starts_[batch + 1] - batch_starts_[batch]});
        }
    };
    if (batch_count - first_batch > 1) {
        pool_.share(work);
    } else {
        work(0);
    }
    return std::min(next.load(), batch_count);
}

void PassRenderer::render_tiles(bool last) {
    bins_.close();
    pool_.for_each(bins_.tile_count(), [&](uint32_t worker, uint64_t tile) {
        render_tile(*workers_[worker], static_cast<uint32_t>(tile), last);
    });
    early_parts_ += last ? 0 : 1;
    peak_geometry_bytes_ = std::max<uint64_t>(peak_geometry_bytes_, arena_.used());
    arena_.reset();
    for (const auto& worker : workers_) {
        worker->geometry.forget_memory();
    }
}

void PassRenderer::render_tile(Worker& worker, uint32_t tile, bool last) {
    if (aborted()) {
        return;
    }
    bins_.take(tile, worker.segments);
    if (worker.segments.empty() && !last) {
        return;
    }
    const uint32_t x = tile % bins_.columns() * tile_size;
    const uint32_t y = tile / bins_.columns() * tile_size;
    kernels_.render_tile(worker.tile, {.attachments = attachments_,
                                       .samples = samples_,
                                       .x = x,
                                       .y = y,
                                       .width = std::min<uint32_t>(tile_size, width_ - x),
                                       .height = std::min<uint32_t>(tile_size, height_ - y),
                                       .first_visit = visited_[tile] == 0,
                                       .last_visit = last,
                                       .segments = worker.segments,
                                       .geometry = arena_.base(),
                                       .states = states_.base(),
                                       .abort = &abort_});
    if (!last) {
        visited_[tile] = 1;
    }
}

} // namespace pgfx::software
