// Buffers, textures and query sets.
#pragma once

#include "virgl/queue.hpp"

#include <polygfx/resources.h>

#include <map>

namespace pgfx::virgl {

struct Buffer {
    Buffer(Queue& queue, const pgfx_buffer_desc& desc);

    uint64_t size;
    Resource resource;
    uint64_t version = 1;                              // Rises whenever it is written.
    std::optional<std::array<uint32_t, 3>> texel_view; // The offset, size and format that view the buffer itself.

    // A readback buffer has a copy on our side. What a frame writes follows at that frame's end.
    Resource mirror;
    uint64_t stale_begin = UINT64_MAX;
    uint64_t stale_end = 0;
    uint64_t mirror_serial = 0; // The fence after which the mirror is right.
};

class Texture {
public:
    Texture(Queue& queue, const pgfx_texture_desc& wanted);
    // Names a resource that another owns.
    Texture(uint32_t resource, const pgfx_texture_desc& wanted) : desc(wanted), id(resource) {}

    // The object that attaches a level and layer, made on first use.
    uint32_t surface(Queue& queue, pgfx_format format, uint32_t level, uint32_t layer);

    // A 2D texture to draw into in place of a level and layer, made on first use.
    Texture& stand_in(Queue& queue, uint32_t level, uint32_t layer);

    pgfx_texture_desc desc;
    uint32_t id = 0;
    uint64_t version = 1; // Rises whenever it is written.

private:
    struct Surface {
        std::array<uint32_t, 4> words;
        HostObject object;
    };

    Resource resource_;
    std::vector<Surface> surfaces_;
    std::map<std::pair<uint32_t, uint32_t>, std::unique_ptr<Texture>> stand_ins_;
};

class QuerySet {
public:
    QuerySet(Queue& queue, const pgfx_query_set_desc& desc);

    // The host's object for a query, made on first use.
    uint32_t query(Queue& queue, uint32_t index);

private:
    pgfx_query_kind kind_;
    Resource results_; // The host insists on one, though results go straight to buffers.
    std::vector<HostObject> queries_;
};

Target host_target(pgfx_dimension dimension);

} // namespace pgfx::virgl
