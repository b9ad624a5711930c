#pragma once

#include "name.hpp"

#include <polygfx/resources.h>

namespace pgfx::opengl {

struct QuerySet {
    QuerySet(Device& device, const pgfx_query_set_desc& desc) {
        queries.reserve(desc.count);
        while (queries.size() < desc.count) {
            queries.emplace_back(device);
        }
        device.check("making a query set");
    }

    std::vector<QueryName> queries;
};

} // namespace pgfx::opengl
