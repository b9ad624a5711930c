// Steps that begin and end frames, and the commands between passes.
#include "steps.hpp"

#include <polygfx/sdk/regions.hpp>

namespace random_programs {
namespace {

namespace sdk = pgfx::sdk;

bool has_one_sample(const Texture& texture) {
    return texture.desc.samples == 1;
}

// Even a lost device closes the frame.
bool closed(const Run& run) {
    return !run.last().refused() || run.last().error == "device_lost";
}

struct Transfer {
    Texture texture;
    Buffer buffer;
    pgfx_buffer_texture_copy copy{};
};

Transfer random_transfer(Run& run) {
    const Texture texture = run.pick<Texture>(has_one_sample);
    pgfx_buffer_texture_copy copy{.region = random_region(run, texture)};
    copy.layout = random_layout(run, texture, copy.region);
    copy.offset = run.dice.below(4) * std::max(4U, sdk::block_bytes(texture.desc.format, copy.region.aspect));
    const uint64_t end = copy.offset + sdk::footprint(texture.desc.format, copy.region, copy.layout).size();
    const Buffer buffer = obtain_buffer(run, 0, end);
    run.spoil(copy);
    copy.buffer = buffer;
    copy.texture = texture;
    return {texture, buffer, copy};
}

bool fill_range(Run& run, pgfx_frame frame, const Buffer& buffer, Range range, uint32_t value) {
    if (!CALL(pgfx_fill_buffer, frame, buffer, range.offset, range.size, value)) {
        return false;
    }
    const uint64_t size = range.size != 0 ? range.size : buffer.desc.size - range.offset;
    run.model.fill(buffer.id, range.offset, size, value);
    return true;
}

// Left to chance, most of what passes write would be written over before it is read.
void read_results(Run& run) {
    for (const Texture& texture : run.pool<Texture>().live) {
        if ((texture.desc.usage & (PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_STORAGE)) != 0 && has_one_sample(texture)) {
            read_all(run, texture);
        }
    }
    for (const Buffer& buffer : run.pool<Buffer>().live) {
        if ((buffer.desc.usage & (PGFX_BUFFER_STORAGE | PGFX_BUFFER_STORAGE_TEXEL)) != 0) {
            read_all(run, buffer);
        }
    }
}

QuerySet obtain_timestamps(Run& run) {
    return run.obtain<QuerySet>([](const QuerySet& set) { return set.desc.kind == PGFX_QUERY_TIMESTAMP; },
                                [&] { create_query_set(run); });
}

} // namespace

void begin_frame(Run& run) {
    const Owner owner = run.face();
    if (pgfx_frame frame{}; CALL(pgfx_begin_frame, owner, run.maybe_null(&frame))) {
        run.add(Frame{}, frame.id, owner.id, false);
        run.model.begin_frame();
    }
}

void end_frame(Run& run) {
    const std::vector<Frame>& frames = run.pool<Frame>().live;
    const Frame frame = run.pick<Frame>([&](const Frame& one) { return one.id == frames.front().id; });
    while (run.frame_debug_groups != 0 && !run.mischief() && CALL(pgfx_pop_frame_debug_group, frame)) {
        --run.frame_debug_groups;
    }
    uint64_t number = 0;
    const uint32_t pictures = run.window.pictures;
    if (CALL(pgfx_end_frame, frame, run.maybe_null(&number))) {
        run.ended_frames.push_back(number);
    }
    if (run.window.pictures != pictures) {
        run.observe_contents({reinterpret_cast<const uint8_t*>(run.window.pixels), sizeof run.window.pixels});
    }
    if (closed(run)) {
        run.bury_frame(frame.id, false);
        if (run.dice.one_in(3)) {
            read_results(run);
        }
    }
}

void cancel_frame(Run& run) {
    const Frame frame = run.pick<Frame>();
    CALL(pgfx_cancel_frame, frame);
    if (closed(run)) {
        run.bury_frame(frame.id, true);
    }
}

// Frame numbers may skip, and differently on each backend, so a wrong one is far ahead.
void wait(Run& run) {
    if (run.ended_frames.empty() || run.dice.one_in(4)) {
        CALL(pgfx_wait_idle, run.face());
        return;
    }
    const size_t age = run.dice.below(std::min<size_t>(run.ended_frames.size(), 5));
    const uint64_t number = run.ended_frames.rbegin()[age] + (run.mischief() ? uint64_t{1} << 40 : 0);
    CALL(pgfx_wait_frame, run.face(), number, run.dice.one_of<uint64_t>({0, 0, 1000, PGFX_FOREVER}));
}

void copy_buffer(Run& run) {
    const Buffer to = run.pick<Buffer>();
    const Buffer from = run.pick<Buffer>([&](const Buffer& one) { return one.is_tame() || !to.is_tame(); });
    const uint32_t unit = to.is_tame() || run.dice.one_in(2) ? 4 : 1;
    const uint64_t size = random_range(run, std::min(to.desc.size, from.desc.size), unit).size;
    const auto place = [&](const Buffer& buffer) {
        return uint64_t{run.dice.below((buffer.desc.size - std::min(size, buffer.desc.size)) / unit + 1)} * unit;
    };
    pgfx_buffer_copy copy{.source_offset = place(from), .destination_offset = place(to), .size = size};
    run.spoil(copy);
    copy.source = from;
    copy.destination = to;
    const bool keeps_tame = from.is_tame() && (copy.source_offset | copy.destination_offset) % 4 == 0;
    if ((!to.is_tame() || keeps_tame || run.unrestrained()) &&
        CALL(pgfx_copy_buffer, run.pick<Frame>(), run.maybe_null(&copy))) {
        run.model.copy(from.id, copy.source_offset, to.id, copy.destination_offset,
                       copy.size != 0 ? copy.size : from.desc.size - copy.source_offset);
    }
}

void fill_buffer(Run& run) {
    const Buffer buffer = run.pick<Buffer>();
    const uint32_t value = buffer.is_tame() ? run.dice.between(0, most_tame_word) : run.dice.word();
    fill_range(run, run.pick<Frame>(), buffer, random_range(run, buffer.desc.size, 4), value);
}

void copy_buffer_to_texture(Run& run) {
    const auto [texture, buffer, copy] = random_transfer(run);
    const Noise kind = noise_for(texture, copy.region.aspect);
    if (kind == Noise::any || write_range(run, buffer, {0, buffer.desc.size}, kind)) {
        CALL(pgfx_copy_buffer_to_texture, run.pick<Frame>(), run.maybe_null(&copy));
    }
}

void copy_texture_to_buffer(Run& run) {
    const auto [texture, buffer, copy] = random_transfer(run);
    if ((!buffer.is_tame() || run.unrestrained()) &&
        CALL(pgfx_copy_texture_to_buffer, run.pick<Frame>(), run.maybe_null(&copy))) {
        run.model.overwrite(buffer.id, copy.offset, buffer.desc.size - copy.offset);
    }
}

void copy_texture(Run& run) {
    const Texture from = run.pick<Texture>(has_one_sample);
    const auto axes = [](const Texture& one) {
        return (one.desc.dimension >= PGFX_DIMENSION_2D) + (one.desc.dimension == PGFX_DIMENSION_3D);
    };
    const Texture to = run.pick<Texture>([&](const Texture& one) {
        const pgfx_format twin = pgfx_describe_format(one.desc.format)->srgb_twin;
        return has_one_sample(one) && axes(one) == axes(from) &&
               (one.desc.format == from.desc.format || twin == from.desc.format) &&
               (one.id != from.id || one.desc.levels * one.desc.layers > 1);
    });
    pgfx_texture_copy copy{.region = random_region(run, from)};
    const pgfx_texture_region room = random_region(run, to);
    copy.region.width = std::min(copy.region.width, room.width);
    copy.region.height = std::min(copy.region.height, room.height);
    copy.region.depth = std::min(copy.region.depth, room.depth);
    std::tie(copy.x, copy.y, copy.z, copy.level) = std::tie(room.x, room.y, room.z, room.level);
    run.spoil(copy);
    copy.source = from;
    copy.destination = to;
    CALL(pgfx_copy_texture, run.pick<Frame>(), run.maybe_null(&copy));
}

void write_timestamp(Run& run) {
    const QuerySet set = obtain_timestamps(run);
    CALL(pgfx_write_timestamp, run.pick<Frame>(), set, run.wild(run.dice.below(set.desc.count)));
}

// No two runs have the same timestamps, so those are wiped at once, or else the frame is given up.
void resolve_queries(Run& run) {
    const QuerySet set = run.pick<QuerySet>();
    const Range queries = random_range(run, std::min(set.desc.count, 32U), 1);
    const auto count = static_cast<uint32_t>(queries.size);
    const Buffer buffer = obtain_buffer(run, 0, 8 * std::min(count, 32U) + 24);
    const Range range{run.wild(uint64_t{8} * run.dice.below(4)), uint64_t{8} * count};
    const Frame frame = run.pick<Frame>();
    if ((buffer.is_tame() && !run.unrestrained()) ||
        !CALL(pgfx_resolve_queries, frame, set, queries.offset, count, buffer, range.offset) || count == 0) {
        return;
    }
    run.model.overwrite(buffer.id, range.offset, range.size);
    if (set.desc.kind == PGFX_QUERY_TIMESTAMP && !fill_range(run, frame, buffer, range, 0)) {
        const Frame first = run.pool<Frame>().live.front();
        CALL(pgfx_cancel_frame, first);
        run.bury_frame(first.id, true);
    }
}

void mark_frame(Run& run) {
    if (run.frame_debug_groups != 0 || run.mischief()) {
        run.frame_debug_groups -= CALL(pgfx_pop_frame_debug_group, run.pick<Frame>()) ? 1 : 0;
    } else {
        run.frame_debug_groups += CALL(pgfx_push_frame_debug_group, run.pick<Frame>(), run.label()) ? 1 : 0;
    }
}

void acquire_window(Run& run) {
    const Surface surface = run.obtain<Surface>({}, [&] { manage_surface(run); });
    const Frame frame = run.pick<Frame>();
    pgfx_texture handle{};
    Texture texture{.of_window = true};
    const auto is_known = [&](const Texture& one) { return one.id == handle.id; };
    if (!CALL(pgfx_acquire_surface_texture, frame, surface, run.maybe_null(&handle), nullptr, nullptr) ||
        handle.id == 0 || run.find<Texture>(is_known) != nullptr) {
        return;
    }
    run.add(texture, handle.id, run.device.id, false);
    CALL(pgfx_get_texture_desc_sized, {frame.owner}, handle, &run.pool<Texture>().live.back().desc,
         sizeof texture.desc);
}

} // namespace random_programs
