// One use of a resource by a scope: what the backend is told, and what lazy zeroing needs to know besides.
#pragma once

#include "objects/resources.hpp"

namespace pgfx::frontend {

struct Effect {
    Resource* resource = nullptr;
    bool overwrites = false; // Every byte is written and none is read, so what was there doesn't matter.
    bool discards = false;   // Afterwards the contents are undefined.
    uint64_t begin = 0;      // The bytes, in a buffer.
    uint64_t end = 0;
    Origin origin = Origin::device; // Of what it writes.
};

struct Use {
    pgfx_use listed;
    Effect effect;

    bool writes() const { return (listed.access & PGFX_ACCESS_WRITES) != 0; }
};

struct Subresources {
    pgfx_aspect aspect;
    uint32_t first_level;
    uint32_t level_count;
    uint32_t first_layer;
    uint32_t layer_count;
};

// Of the whole buffer, by a pass.
inline Use buffer_use(Buffer& buffer, pgfx_access access) {
    return {{.resource = buffer.id, .access = access, .kind = PGFX_RESOURCE_BUFFER},
            {.resource = &buffer, .end = buffer.desc.size}};
}

// Of some bytes, by a command between passes. If it only writes, it writes all of them.
inline Use buffer_range_use(Buffer& buffer, pgfx_access access, uint64_t offset, uint64_t size) {
    Use use = buffer_use(buffer, access);
    use.effect = {&buffer, access == PGFX_ACCESS_COPY_WRITE, false, offset, offset + size};
    return use;
}

inline Use texture_use(Texture& texture, pgfx_access access, const Subresources& range, bool overwrites = false) {
    return {{.resource = texture.id,
             .access = access,
             .kind = PGFX_RESOURCE_TEXTURE,
             .aspect = range.aspect,
             .first_level = range.first_level,
             .level_count = range.level_count,
             .first_layer = range.first_layer,
             .layer_count = range.layer_count},
            {.resource = &texture, .overwrites = overwrites}};
}

inline Use written_from(Origin origin, Use use) {
    use.effect.origin = origin;
    return use;
}

inline Use query_use(QuerySet& set, pgfx_access access, uint32_t first, uint32_t count) {
    return {{.resource = set.id,
             .access = access,
             .kind = PGFX_RESOURCE_QUERY_SET,
             .first_layer = first,
             .layer_count = count},
            {.resource = &set, .overwrites = access == PGFX_ACCESS_QUERY_WRITE}};
}

} // namespace pgfx::frontend
