// The commands between passes: copies, fills, timestamps, query results and debug groups.
#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "device/device.hpp"
#include "objects/region.hpp"

namespace pgfx::frontend {
namespace {

bool overlap(uint64_t first, uint64_t second, uint64_t size) {
    return first < second + size && second < first + size;
}

template <class Copy>
Copy read_copy(const Copy* copy) {
    require_pointer(copy, "copy");
    require_reserved(copy->reserved, "the copy");
    return *copy;
}

void copy_buffer(Device& device, Frame& frame, pgfx_buffer_copy copy) {
    const Ref<Buffer> source = device.find<Buffer>(copy.source);
    const Ref<Buffer> destination = device.find<Buffer>(copy.destination);
    source->require_inside(copy.source_offset, copy.size);
    resolve_default(copy.size, source->desc.size - copy.source_offset);
    destination->require_inside(copy.destination_offset, copy.size);
    const pgfx_cmd_copy_buffer command{.copy = copy};
    if (source.get() != destination.get()) {
        frame.add(command,
                  {buffer_range_use(*source, PGFX_ACCESS_COPY_READ, copy.source_offset, copy.size),
                   buffer_range_use(*destination, PGFX_ACCESS_COPY_WRITE, copy.destination_offset, copy.size)});
        return;
    }
    if (overlap(copy.source_offset, copy.destination_offset, copy.size)) {
        refuse(ErrorId::copy_overlap, "{} bytes at offsets {} and {} of {} overlap", copy.size, copy.source_offset,
               copy.destination_offset, source->name());
    }
    const uint64_t end = std::max(copy.source_offset, copy.destination_offset) + copy.size;
    frame.add(command, {buffer_range_use(*source, PGFX_ACCESS_COPY_READ | PGFX_ACCESS_COPY_WRITE, 0, end)});
}

struct MixedCopy {
    MixedCopy(Device& device, const pgfx_buffer_texture_copy& given)
        : copy(given), buffer(device.find<Buffer>(copy.buffer)), texture(device.find<Texture>(copy.texture)),
          transfer(resolve_transfer(*texture, copy.region, copy.layout)) {
        copy.region = transfer.region;
        copy.layout = transfer.layout;
        require_multiple(copy.offset, std::max(block_bytes(texture->desc.format, copy.region.aspect), 4U),
                         "the offset");
        buffer->require_inside(copy.offset, transfer.bytes());
    }

    pgfx_buffer_texture_copy copy;
    Ref<Buffer> buffer;
    Ref<Texture> texture;
    Transfer transfer;
};

void copy_texture(Device& device, Frame& frame, pgfx_texture_copy copy) {
    const Ref<Texture> source = device.find<Texture>(copy.source);
    const Ref<Texture> destination = device.find<Texture>(copy.destination);
    const pgfx_texture_desc& from = source->desc;
    const pgfx_texture_desc& to = destination->desc;
    if ((to.format != from.format && to.format != describe(from.format).srgb_twin) ||
        axis_count(to.dimension) != axis_count(from.dimension)) {
        refuse(ErrorId::copy_mismatch, "{} is {} {}, and {} is {} {}", source->name(), dimension_name(from.dimension),
               format_name(from.format), destination->name(), dimension_name(to.dimension), format_name(to.format));
    }
    const pgfx_texture_region& read = copy.region = resolve_region(*source, copy.region);
    const pgfx_texture_region written = resolve_region(
        *destination, {copy.x, copy.y, copy.z, read.width, read.height, read.depth, copy.level, read.aspect});
    if (source.get() == destination.get() && read.level == written.level &&
        (source->is_3d() || overlap(read.z, written.z, read.depth))) {
        refuse(ErrorId::copy_overlap, "both regions lie in the same layers of level {} of {}", read.level,
               source->name());
    }
    frame.add(pgfx_cmd_copy_texture{.copy = copy}, {region_use(*source, PGFX_ACCESS_COPY_READ, read),
                                                    region_use(*destination, PGFX_ACCESS_COPY_WRITE, written)});
}

} // namespace
} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_copy_buffer(pgfx_frame handle, const pgfx_buffer_copy* copy) {
    return frame_call("copy_buffer", handle,
                      [&](Device& device, Frame& frame) { copy_buffer(device, frame, read_copy(copy)); });
}

pgfx_result pgfx_copy_buffer_to_texture(pgfx_frame handle, const pgfx_buffer_texture_copy* copy) {
    return frame_call("copy_buffer_to_texture", handle, [&](Device& device, Frame& frame) {
        const MixedCopy mixed(device, read_copy(copy));
        frame.add(pgfx_cmd_copy_buffer_to_texture{.copy = mixed.copy},
                  {buffer_range_use(*mixed.buffer, PGFX_ACCESS_COPY_READ, mixed.copy.offset, mixed.transfer.bytes()),
                   region_use(*mixed.texture, PGFX_ACCESS_COPY_WRITE, mixed.copy.region)});
    });
}

pgfx_result pgfx_copy_texture_to_buffer(pgfx_frame handle, const pgfx_buffer_texture_copy* copy) {
    return frame_call("copy_texture_to_buffer", handle, [&](Device& device, Frame& frame) {
        const MixedCopy mixed(device, read_copy(copy));
        Use written =
            buffer_range_use(*mixed.buffer, PGFX_ACCESS_COPY_WRITE, mixed.copy.offset, mixed.transfer.bytes());
        written.effect.overwrites = mixed.transfer.is_packed();
        frame.add(pgfx_cmd_copy_texture_to_buffer{.copy = mixed.copy},
                  {region_use(*mixed.texture, PGFX_ACCESS_COPY_READ, mixed.copy.region), written});
    });
}

pgfx_result pgfx_copy_texture(pgfx_frame handle, const pgfx_texture_copy* copy) {
    return frame_call("copy_texture", handle,
                      [&](Device& device, Frame& frame) { copy_texture(device, frame, read_copy(copy)); });
}

pgfx_result pgfx_fill_buffer(pgfx_frame handle, pgfx_buffer buffer, uint64_t offset, uint64_t size, uint32_t value) {
    return frame_call("fill_buffer", handle, [&](Device& device, Frame& frame) {
        const Ref<Buffer> target = device.find<Buffer>(buffer);
        require_multiple(offset, 4, "the offset");
        require_multiple(size, 4, "the size");
        target->require_inside(offset, size);
        resolve_default(size, target->desc.size - offset);
        frame.add(pgfx_cmd_fill_buffer{.buffer = buffer, .offset = offset, .size = size, .value = value},
                  {buffer_range_use(*target, PGFX_ACCESS_COPY_WRITE, offset, size)});
    });
}

pgfx_result pgfx_write_timestamp(pgfx_frame handle, pgfx_query_set set, uint32_t query) {
    return frame_call("write_timestamp", handle, [&](Device& device, Frame& frame) {
        const Ref<QuerySet> queries = device.find<QuerySet>(set);
        queries->require_query_kind(PGFX_QUERY_TIMESTAMP);
        queries->require_queries(query, 1);
        frame.add(pgfx_cmd_write_timestamp{.set = set, .query = query},
                  {query_use(*queries, PGFX_ACCESS_QUERY_WRITE, query, 1)});
    });
}

pgfx_result pgfx_resolve_queries(pgfx_frame handle, pgfx_query_set set, uint32_t first_query, uint32_t query_count,
                                 pgfx_buffer buffer, uint64_t offset) {
    return frame_call("resolve_queries", handle, [&](Device& device, Frame& frame) {
        const Ref<QuerySet> queries = device.find<QuerySet>(set);
        const Ref<Buffer> target = device.find<Buffer>(buffer);
        queries->require_queries(first_query, query_count);
        require_multiple(offset, sizeof(uint64_t), "the offset");
        if (query_count == 0) {
            return;
        }
        const uint64_t size = query_count * sizeof(uint64_t);
        target->require_inside(offset, size);
        frame.add(
            pgfx_cmd_resolve_queries{
                .set = set, .first_query = first_query, .query_count = query_count, .buffer = buffer, .offset = offset},
            {query_use(*queries, PGFX_ACCESS_COPY_READ, first_query, query_count),
             buffer_range_use(*target, PGFX_ACCESS_COPY_WRITE, offset, size)});
    });
}

pgfx_result pgfx_push_frame_debug_group(pgfx_frame handle, const char* name) {
    return frame_call("push_frame_debug_group", handle, [&](Device&, Frame& frame) {
        require_pointer(name, "name");
        frame.push_debug_group(name);
    });
}

pgfx_result pgfx_pop_frame_debug_group(pgfx_frame handle) {
    return frame_call("pop_frame_debug_group", handle, [](Device&, Frame& frame) { frame.pop_debug_group(); });
}
