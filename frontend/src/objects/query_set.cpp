#include "objects/creation.hpp"

namespace pgfx::frontend {

void QuerySet::require_queries(uint32_t first, uint32_t count) const {
    if (!fits(first, count, desc.count)) {
        refuse(ErrorId::query_out_of_range, "{} queries from query {} overrun {}, which has {}", count, first, name(),
               desc.count);
    }
}

void QuerySet::require_query_kind(pgfx_query_kind wanted) const {
    if (desc.kind != wanted) {
        refuse(ErrorId::wrong_query_kind, "{} holds {} queries", name(),
               desc.kind == PGFX_QUERY_OCCLUSION ? "occlusion" : "timestamp");
    }
}

void build(Device& device, QuerySet& set) {
    pgfx_query_set_desc& desc = set.desc;
    const Checker checker = checker_for(device, set);
    resolve_enum(desc.kind, PGFX_QUERY_OCCLUSION, PGFX_QUERY_TIMESTAMP, "kind");
    require_range(desc.count, 1, PGFX_MAX_QUERIES, "`count`");
    if (desc.kind == PGFX_QUERY_OCCLUSION) {
        checker.require(PGFX_FEATURE_OCCLUSION_QUERIES, "an occlusion query");
    } else {
        checker.require(PGFX_FEATURE_TIMESTAMPS, "a timestamp");
    }
    set.defined.resize(desc.count);

    const DeviceLock lock(device.mutex);
    create_in_backend(device, set);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_query_set_sized(pgfx_device device, const pgfx_query_set_desc* desc, size_t desc_size,
                                        pgfx_query_set* created) {
    using namespace pgfx::frontend;
    return create_call<QuerySet>("create_query_set", device, desc, desc_size, created);
}
