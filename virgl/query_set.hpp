#pragma once

#include "virgl/queue.hpp"

#include <polygfx/resources.h>

namespace pgfx::virgl {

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

} // namespace pgfx::virgl
