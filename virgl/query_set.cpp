#include "virgl/query_set.hpp"

namespace pgfx::virgl {

QuerySet::QuerySet(Queue& queue, const pgfx_query_set_desc& desc)
    : kind_(desc.kind), results_(queue, {.bind = bind::host_memory, .width = 16}, 16), queries_(desc.count) {}

uint32_t QuerySet::query(Queue& queue, uint32_t index) {
    constexpr uint32_t sample_counter = 0;
    constexpr uint32_t timestamp = 2;
    if (queries_[index].id() == 0) {
        const uint32_t type = kind_ == PGFX_QUERY_TIMESTAMP ? timestamp : sample_counter;
        queries_[index] = HostObject(queue, ObjectKind::query, to_words(type, 0, results_.id()));
    }
    return queries_[index].id();
}

} // namespace pgfx::virgl
